//! Text in an encoding that the user names.

pub use encoding_rs::Encoding;
use netloom_model::Problem;

use crate::{binary, decode};

/// What spreadsheets save plain CSV in, each with its languages.
pub const COMMON_ENCODINGS: [(&Encoding, &str); 14] = [
    (encoding_rs::WINDOWS_1252, "Western European"),
    (encoding_rs::WINDOWS_1250, "Central European"),
    (encoding_rs::WINDOWS_1251, "Cyrillic"),
    (encoding_rs::WINDOWS_1253, "Greek"),
    (encoding_rs::WINDOWS_1254, "Turkish"),
    (encoding_rs::WINDOWS_1255, "Hebrew"),
    (encoding_rs::WINDOWS_1256, "Arabic"),
    (encoding_rs::WINDOWS_1257, "Baltic"),
    (encoding_rs::WINDOWS_874, "Thai"),
    (encoding_rs::MACINTOSH, "Western European on a Mac"),
    (encoding_rs::SHIFT_JIS, "Japanese"),
    (encoding_rs::GBK, "Simplified Chinese"),
    (encoding_rs::BIG5, "Traditional Chinese"),
    (encoding_rs::EUC_KR, "Korean"),
];
const PREVIEW_BYTES: usize = 160;

/// Whether `bytes` are text that [`decode`] cannot read, so that the user must name their encoding.
pub fn needs_encoding(bytes: &[u8]) -> bool {
    decode(bytes).is_err() && binary(bytes).is_none()
}

/// Converts `bytes` from `encoding` to UTF-8 with a byte-order mark, if they [need](needs_encoding) that.
pub fn transcode(bytes: Vec<u8>, encoding: &'static Encoding) -> Result<Vec<u8>, Problem> {
    if !needs_encoding(&bytes) {
        return Ok(bytes);
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes).ok_or_else(|| {
        Problem::new(format!("This is not text in {}.", encoding.name()), "Name another encoding.")
    })?;
    Ok(format!("\u{FEFF}{text}").into_bytes())
}

/// Returns the start of the first line that is not ASCII, as `encoding` reads it.
pub fn preview(bytes: &[u8], encoding: &'static Encoding) -> String {
    let line = bytes.split(|byte| b"\r\n".contains(byte)).find(|line| !line.is_ascii()).unwrap_or_default();
    let start = line.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(PREVIEW_BYTES / 2);
    encoding.decode_without_bom_handling(&line[start..line.len().min(start + PREVIEW_BYTES)]).0.into()
}
