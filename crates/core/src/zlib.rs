use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

/// The most bytes that one byte of deflate data can stand for.
pub(crate) const BEST_RATIO: u64 = 1032;

pub(crate) fn adler32(bytes: &[u8]) -> u32 {
    miniz_oxide::mz_adler32_oxide(1, bytes)
}

/// Inflates a zlib stream that must fill `output` exactly. The closing Adler-32 is ignored,
/// because some packers leave it out.
pub(crate) fn inflate(stream: &[u8], output: &mut [u8]) -> Result<(), String> {
    let [method, flags, deflate @ ..] = stream else {
        return Err("the zlib stream has no header".to_owned());
    };
    if method & 15 != 8 || u16::from_be_bytes([*method, *flags]) % 31 != 0 {
        return Err(format!("{method:02x} {flags:02x} is not a zlib header"));
    }
    let options = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (status, _, written) =
        decompress(&mut DecompressorOxide::new(), deflate, output, 0, options);
    let promised = output.len();
    match status {
        TINFLStatus::Done if written == promised => Ok(()),
        TINFLStatus::Done => Err(format!("the zlib stream holds {written} bytes, not {promised}")),
        TINFLStatus::HasMoreOutput => Err(format!("the zlib stream holds over {promised} bytes")),
        _ => Err(format!("the zlib stream is damaged after {written} of {promised} bytes")),
    }
}
