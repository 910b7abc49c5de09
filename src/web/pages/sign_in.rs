//! The form that asks for the token.

use maud::{Markup, html};

use super::layout::document;

/// `next` is the page to go on to.
pub fn page(next: &str, was_wrong: bool) -> Markup {
    let body = html! {
        main.narrow {
            h1 { "formd" }
            form.card method="post" action="/login" {
                label for="token" { "Token" }
                input #token name="token" type="password" autocomplete="current-password" required autofocus;
                input type="hidden" name="next" value=(next);
                @if was_wrong { p.banner role="alert" { "That is not the token." } }
                button.main { "Sign in" }
                p.quiet { "It is in the file that " code { "http.token_file" } " names. This browser will remember it until you sign out." }
            }
        }
    };
    document("Sign in", body)
}
