//! No bytes may crash a reader, and whatever opens can be written in each format and read back.
#![no_main]

use netloom_formats::{bpmn, native, read, table, xpdl};
use netloom_model::{Document, Workflow};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        drop(table::cases::read(text, &mut Document::new("", Workflow::sketch("main", "A: i -> o"))));
    }
    let Ok(document) = read(bytes, "file") else { return };
    drop(document.lower(0));
    let flows =
        [bpmn::write(&document), xpdl::write(&document)].map(|written| written.expect("it is valid").text);
    for text in flows.into_iter().chain([native::write(&document)]) {
        assert_eq!(read(text.as_bytes(), "file").as_ref(), Ok(&document));
    }
});
