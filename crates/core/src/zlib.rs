/// The most bytes that one byte of deflate data can stand for.
pub(crate) const BEST_RATIO: u64 = 1032;

/// Inflates a zlib stream that must fill `output` exactly. The closing Adler-32 is ignored,
/// because some packers leave it out.
pub(crate) fn inflate(stream: &[u8], output: &mut [u8]) -> Result<(), String> {
    let damaged = |error| match (error, stream) {
        (fdeflate::DecompressionError::BadZlibHeader, [method, flags, ..]) => {
            format!("{method:02x} {flags:02x} is not a zlib header")
        }
        _ => "the zlib stream is damaged".to_owned(),
    };
    let (mut decoder, promised) = (fdeflate::Decompressor::new(), output.len());
    decoder.ignore_adler32();
    let (read, written) = decoder.read(stream, output, 0, false).map_err(damaged)?;
    if written == promised && read == stream.len() {
        // Stands in for a checksum that was left out.
        decoder.read(&[0; 4], output, written, false).map_err(damaged)?;
    }
    match (decoder.is_done(), written == promised) {
        (true, true) => Ok(()),
        (false, true) => Err(format!("the zlib stream holds over {promised} bytes, or has no end")),
        (_, false) => Err(format!("the zlib stream holds {written} bytes, not {promised}")),
    }
}

#[cfg(test)]
mod tests {
    use super::inflate;

    #[test]
    fn a_stream_may_lack_its_checksum_but_none_of_its_data() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for len in 1..400 {
            let plain: Vec<_> = (0..len).map(|_| rng.u8(..=len as u8 / 16)).collect();
            let stream = miniz_oxide::deflate::compress_to_vec_zlib(&plain, rng.u8(..10));
            for cut in 0..12.min(stream.len()) {
                let (stream, mut output) = (&stream[..stream.len() - cut], vec![0xff; len]);
                let is_read = inflate(stream, &mut output).is_ok();
                assert!(if is_read { output == plain } else { cut > 4 }, "{len} less {cut}");
            }
            for wrong in [len - 1, len + 1] {
                assert!(inflate(&stream, &mut vec![0; wrong]).is_err(), "{len} as {wrong}");
            }
        }
    }
}
