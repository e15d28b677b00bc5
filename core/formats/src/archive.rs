//! Zip archives.

use std::io::{Cursor, Read, Write};

use netloom_model::{Problem, limits};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A file's path, with its content or why that cannot be had.
pub type Entry = (String, Result<Vec<u8>, Problem>);

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn zip(files: &[(String, String)]) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            archive.start_file(name, SimpleFileOptions::default())?;
            archive.write_all(text.as_bytes())?;
        }
        archive.finish()
    };
    write().expect("the names differ, and writing to memory succeeds").into_inner()
}

/// The files whose names are wanted. Together they count towards the limit on a file's size, and one that would pass
/// it is refused alone.
pub fn unzip(bytes: &[u8], wanted: fn(&str) -> bool) -> Result<Vec<Entry>, Problem> {
    let damaged = |error: &dyn std::fmt::Display| {
        Problem::new(format!("The archive is damaged: {error}."), "Get the whole file again.")
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let (mut entries, mut room) = (Vec::new(), limits::FILE_BYTES as u64);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
        let (Some(path), size) = (file.enclosed_name().filter(|_| file.is_file()), file.size()) else {
            continue;
        };
        drop(file);
        if !path.file_name().and_then(|name| name.to_str()).is_some_and(wanted) {
            continue;
        }
        let mut read = || {
            room = room.checked_sub(size).ok_or_else(crate::too_large)?;
            let (file, mut content) = (archive.by_index(index).map_err(|error| damaged(&error))?, Vec::new());
            // The stated size may be a lie.
            match file.take(size + 1).read_to_end(&mut content).map_err(|error| damaged(&error))? as u64 {
                length if length == size => Ok(content),
                _ => Err(damaged(&"a file is not of its stated size")),
            }
        };
        entries.push((path.to_string_lossy().into(), read()));
    }
    Ok(entries)
}
