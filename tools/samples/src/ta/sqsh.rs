//! SQSH chunks, the unit of compression in both versions of HPI.

use super::lz77::lz77;
use crate::put::Put;

/// How an archive holds a file, in the order of the numbers that it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Stored,
    Lz77,
    Zlib,
}

/// One chunk, header included. `scrambled` turns on the inner scrambling.
pub fn sqsh(data: &[u8], method: Method, scrambled: bool) -> Vec<u8> {
    let mut payload = match method {
        Method::Stored => data.to_vec(),
        Method::Lz77 => lz77(data),
        Method::Zlib => miniz_oxide::deflate::compress_to_vec_zlib(data, 4),
    };
    if scrambled {
        for (index, byte) in payload.iter_mut().enumerate() {
            *byte = (*byte ^ index as u8).wrapping_add(index as u8);
        }
    }
    let mut out = b"SQSH".to_vec();
    out.extend([2, method as u8, scrambled.into()]);
    out.put_sizes([payload.len(), data.len()]);
    out.put_u32(payload.iter().fold(0, |sum, &byte| sum.wrapping_add(byte.into())));
    out.extend(payload);
    out
}
