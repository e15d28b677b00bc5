//! The text notation, DOT and sets, and files that hold something else than their name says.

use netloom_formats::{read, sets};
use netloom_model::{ArcKind, Location};

#[test]
fn a_net_may_be_typed_loosely() {
    let clean =
        read(b"Send letter @Clerk [5-15]: start -> a b*2\nFile: a b*2 ?c !d -> end\ntokens: start c", "")
            .unwrap();
    let loose = "# A net\r\n\r\n  Send   letter [5 - 15] @“Clerk”:start→a, b,b # twice\r\nFile : a b * 2 ?c !d>end;Tokens: start, c\r\n";
    assert_eq!(read(loose.as_bytes(), "").unwrap(), clean);
    let arcs = Vec::from_iter(clean.workflows[0].arcs.iter().map(|arc| (arc.kind, arc.weight)));
    assert_eq!(arcs[4..7], [(ArcKind::Normal, 2), (ArcKind::Read, 1), (ArcKind::Inhibitor, 1)]);
}

#[test]
fn a_slip_in_the_text_is_placed() {
    for (line, column, cause) in [
        ("B a -> b", 5, "colon"),
        ("B: a b", 7, "arrow"),
        ("B: a*0 -> b", 7, "count"),
        ("B: \"a -> b", 5, "quotes"),
        ("B: a -> b -> c", 11, "should end"),
    ] {
        let problem = read(format!("A: i -> a\n{line}").as_bytes(), "").unwrap_err();
        assert!(
            problem.location == Some(Location::Text { line: 2, column }) && problem.cause.contains(cause),
            "{problem}"
        );
    }
}

#[test]
fn names_stay_text_in_dot_and_latex() {
    let document = read(br#""a\"] \\N &lt; $x_1%": i*2 !j -> o"#, "").unwrap();
    let dot = sets::dot(&document, 0).unwrap();
    assert!(
        dot.contains(r#"label="a\"] \\N &amp;lt; $x_1%"]"#) && dot.contains("p1 -> t0 [arrowhead=odot"),
        "{dot}"
    );
    let latex = sets::latex(&document, 0).unwrap();
    assert!(
        latex.contains(r"\textbackslash{}N \&lt; \$x\_1\%}")
            && latex.contains(r"\mapsto 2")
            && latex.contains("$I = "),
        "{latex}"
    );
}

#[test]
fn the_wrong_kind_of_file_is_told_for_what_it_is() {
    let files: [(&[u8], _); 5] = [
        (b"%PDF-1.7\n%abc", ".pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ".png"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\xff", ".zip"),
        (b"<!DOCTYPE html><html><br><p>Log in</html>", "web page"),
        (b"<definitions><decision/></definitions>", "decision"),
    ];
    files
        .iter()
        .for_each(|(bytes, kind)| assert!(read(bytes, "").unwrap_err().cause.contains(kind), "{kind}"));
}
