//! A whole document in a URL's fragment: `#v1.LENGTH.DATA`.
//!
//! DATA is LENGTH characters of URL-safe base64: the end of a zlib stream, whose start is `PRIMER` and whose
//! checksum covers all of it. The rest of the stream holds the document's JSON, turned into columns.

mod columns;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use netloom_model::{Document, Problem, limits};

use crate::native;

const VERSION: u32 = 1;
/// Some mail programs and chats cut links from about this many characters on.
pub const SAFE_LENGTH: usize = 2000;

/// Text that both ends know, for the compressor to refer back to. Released links depend on every byte of it.
const PRIMER: &str = include_str!("primer-1.txt");

/// The fragment for a document, with its `#`.
pub fn write(document: &Document) -> String {
    let json = serde_json::from_str(&native::write(document)).expect("the native format is JSON");
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, 15, 0));
    // The flush ends the primer on a byte's border, so the stream can be cut there.
    compress_to_output(&mut compressor, PRIMER.as_bytes(), TDEFLFlush::Sync, |_| true);
    let mut bytes = Vec::new();
    compress_to_output(
        &mut compressor,
        columns::fold(json).to_string().as_bytes(),
        TDEFLFlush::Finish,
        |chunk| {
            bytes.extend_from_slice(chunk);
            true
        },
    );
    let data = URL_SAFE_NO_PAD.encode(bytes);
    format!("#v{VERSION}.{}.{data}", data.len())
}

/// The version and what follows it, if the text has a link's fragment.
fn fragment(text: &str) -> Option<(u32, &str)> {
    let after = text.split_once("#v")?.1.trim_end();
    let (version, rest) = after.split_once('.').unwrap_or((after, ""));
    Some((version.parse().ok()?, rest))
}

/// Whether the text is meant as a link, whole or not.
pub fn is_link(text: &str) -> bool {
    fragment(text).is_some()
}

/// Reads a link or its fragment. Line breaks in it and text after it, as mail adds them, do no harm.
pub fn read(text: &str) -> Result<Document, Problem> {
    const ASK_AGAIN: &str = "Mail and chat can do that to long links. Ask for it again, or for the file.";
    let damaged = || Problem::new("This link is damaged.", ASK_AGAIN);
    let (version, rest) = fragment(text).ok_or_else(damaged)?;
    if version > VERSION {
        return Err(native::too_new(version, VERSION));
    }
    let (length, data) =
        rest.split_once('.').ok_or_else(|| Problem::new("This link is cut off.", ASK_AGAIN))?;
    let length: usize = length.parse().map_err(|_| damaged())?;
    let data: Vec<u8> = (data.replace("%20", "").bytes().filter(|byte| !byte.is_ascii_whitespace()))
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        .take(length)
        .collect();
    if data.len() < length {
        let cause = format!(
            "This link is cut off: it lacks {}.",
            netloom_model::count((length - data.len()) as u64, "character")
        );
        return Err(Problem::new(cause, ASK_AGAIN));
    }
    // A zlib header, then the primer as a stored block.
    let size = PRIMER.len() as u16;
    let mut stream =
        [&[0x78, 0x01, 0x00][..], &size.to_le_bytes(), &(!size).to_le_bytes(), PRIMER.as_bytes()].concat();
    URL_SAFE_NO_PAD.decode_vec(data, &mut stream).map_err(|_| damaged())?;
    let text =
        decompress_to_vec_zlib_with_limit(&stream, PRIMER.len() + limits::FILE_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { crate::too_large() } else { damaged() }
        })?;
    let folded = std::str::from_utf8(&text[PRIMER.len()..]).map_err(|_| damaged())?;
    let json = columns::unfold(&serde_json::from_str(folded).map_err(|_| damaged())?)?.ok_or_else(damaged)?;
    native::read(&json).map_err(|problem| Problem { location: None, ..problem })
}
