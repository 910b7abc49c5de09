//! Reads a ZIP inside a ZIP without unpacking it to disk or into memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::rc::Rc;

use flate2::read::DeflateDecoder;

/// A well-formed archive needs a few: one for its directory, which is at the end, and one for its members.
const MOST_REWINDS: u32 = 16;

/// Bytes that can be read again from their start.
#[derive(Debug, Clone)]
pub enum Place {
    File(PathBuf),
    Member { archive: Rc<Place>, offset: u64, packed: u64, size: u64, deflated: bool },
}

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

impl Place {
    pub fn open(&self) -> io::Result<Box<dyn Stream>> {
        Ok(match self {
            Place::File(path) => Box::new(BufReader::new(File::open(path)?)),
            Place::Member { size, .. } => {
                let reader = self.contents()?;
                Box::new(Rewinding { place: self.clone(), reader, size: *size, at: 0, wanted: 0, rewinds: 0 })
            }
        })
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Place::File(path) => Ok(path.metadata()?.len()),
            Place::Member { size, .. } => Ok(*size),
        }
    }

    fn contents(&self) -> io::Result<Box<dyn Read>> {
        let Place::Member { archive, offset, packed, size, deflated } = self else {
            return Ok(Box::new(self.open()?));
        };
        let mut outer = archive.open()?;
        outer.seek(SeekFrom::Start(*offset))?;
        let packed = outer.take(*packed);
        Ok(if *deflated {
            Box::new(BufReader::new(DeflateDecoder::new(packed).take(*size)))
        } else {
            Box::new(packed)
        })
    }
}

/// Seeks in a compressed member: forwards by skipping, backwards by starting again.
struct Rewinding {
    place: Place,
    reader: Box<dyn Read>,
    size: u64,
    at: u64,
    wanted: u64,
    rewinds: u32,
}

impl Read for Rewinding {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.wanted < self.at {
            self.rewinds += 1;
            if self.rewinds > MOST_REWINDS {
                return Err(io::Error::other("its directory is missing or out of order"));
            }
            (self.reader, self.at) = (self.place.contents()?, 0);
        }
        self.at += io::copy(&mut self.reader.by_ref().take(self.wanted - self.at), &mut io::sink())?;
        let read = if self.at == self.wanted { self.reader.read(buffer)? } else { 0 };
        self.at += read as u64;
        self.wanted += read as u64;
        Ok(read)
    }
}

impl Seek for Rewinding {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let wanted = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.wanted.checked_add_signed(offset),
        };
        self.wanted = wanted.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.wanted)
    }
}
