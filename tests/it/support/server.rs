//! A loopback HTTP server whose every answer comes from one closure.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::runtime::Runtime;

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

#[derive(Debug, Clone)]
pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn query(&self, name: &str) -> Option<&str> {
        self.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}

#[derive(Debug, Clone)]
pub enum Answer {
    With(u16, Vec<u8>),
    Headed(u16, (&'static str, &'static str), Vec<u8>),
    Endless,
    Never,
    After(Duration, Box<Answer>),
}

impl Answer {
    pub fn text(status: u16, body: impl ToString) -> Answer {
        Answer::With(status, body.to_string().into_bytes())
    }

    async fn respond(self) -> Response {
        match self {
            Answer::With(status, body) => (StatusCode::from_u16(status).unwrap(), body).into_response(),
            Answer::Headed(status, header, body) => {
                (StatusCode::from_u16(status).unwrap(), [header], body).into_response()
            }
            Answer::Endless => {
                let chunks = std::iter::repeat_n(Bytes::from(vec![b' '; 1 << 16]), 1 << 16)
                    .map(Ok::<_, std::io::Error>);
                Body::from_stream(futures_util::stream::iter(chunks)).into_response()
            }
            Answer::After(wait, answer) => {
                tokio::time::sleep(wait).await;
                Box::pin(answer.respond()).await
            }
            Answer::Never => std::future::pending().await,
        }
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    task: tokio::task::JoinHandle<()>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Server {
        let (answer, requests) = (Arc::new(answer), Arc::<Mutex<Vec<Request>>>::default());
        let log = Arc::clone(&requests);
        let handle = move |method, uri, headers, body| {
            let request = Request { method, uri, headers, body };
            let answer = answer(&request);
            log.lock().unwrap().push(request);
            answer.respond()
        };
        let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let task = RUNTIME
            .spawn(async { axum::serve(listener, axum::Router::new().fallback(handle)).await.unwrap() });
        Server { url, requests, task }
    }

    /// The requests since this was last asked.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}
