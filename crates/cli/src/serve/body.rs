//! A response's bytes, read only as they are sent.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::{Bytes, Frame};

const CHUNK: u64 = 256 << 10;

pub struct Body {
    reader: Box<dyn Read>,
    left: u64,
}

impl Body {
    pub fn new(reader: impl Read + 'static, length: u64) -> Self {
        Self { reader: Box::new(reader), left: length }
    }

    pub fn of(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self { left: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) }
    }

    pub fn length(&self) -> u64 {
        self.left
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        Poll::Ready((self.left > 0).then(|| {
            let mut chunk = vec![0; self.left.min(CHUNK) as usize];
            self.left -= chunk.len() as u64;
            self.reader.read_exact(&mut chunk).map(|()| Frame::data(chunk.into()))
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.left == 0
    }
}
