//! Scenes as SVG. Files use plain attributes only, so that any viewer draws them alike.

use std::fmt::{self, Display, Write};

use quick_xml::escape::escape;

use crate::{Figure, Ink, Paint, Scene, Segment, Shape, Theme, Vector};

pub const FONTS: &str = "Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif";

/// A number to one decimal place.
pub(crate) struct Short(pub f64);

impl Display for Short {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        if tenths < 0 {
            out.write_char('-')?;
        }
        (tenths.abs() / 10).fmt(out)?;
        if tenths % 10 == 0 { Ok(()) } else { write!(out, ".{}", tenths.abs() % 10) }
    }
}

struct Pair(Vector);

impl Display for Pair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", Short(self.0.x), Short(self.0.y))
    }
}

/// A theme's colour, or without a theme the page's CSS variable.
struct Colour(Option<Ink>, Option<Theme>);

impl Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(None, _) => out.write_str("none"),
            Self(Some(ink), None) => write!(out, "var(--{})", ink.name()),
            Self(Some(ink), Some(theme)) => write!(out, "#{:06x}", ink.rgb(theme)),
        }
    }
}

/// Makes any text safe as an element's content or an attribute's value.
pub fn text(words: &str) -> String {
    escape(
        words.replace(|letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'), " "),
    )
    .into_owned()
}

/// The value of a path's `d`.
pub fn path_data(segments: &[Segment]) -> String {
    let mut data = String::with_capacity(12 * segments.len());
    for segment in segments {
        let _ = match *segment {
            Segment::Move(to) => write!(data, "M{}", Pair(to)),
            Segment::Line(to) => write!(data, "L{}", Pair(to)),
            Segment::Curve(first, second, to) => {
                write!(data, "C{} {} {}", Pair(first), Pair(second), Pair(to))
            }
            Segment::Circle(centre, radius) => {
                let (start, r, d) =
                    (Pair(centre - Vector::new(radius, 0.0)), Short(radius), Short(2.0 * radius));
                write!(data, "M{start}a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0Z")
            }
            Segment::Close => data.write_char('Z'),
        };
    }
    data
}

fn measures(shape: &Shape) -> Vec<(&'static str, f64)> {
    match *shape {
        Shape::Path(..) => Vec::new(),
        Shape::Box(rect, radius, _) => vec![
            ("x", rect.min.x),
            ("y", rect.min.y),
            ("width", rect.size().x),
            ("height", rect.size().y),
            ("rx", radius),
        ],
        Shape::Text { at, size, .. } => vec![("x", at.x), ("y", at.y + size * 0.35)],
    }
}

/// Calls back with each attribute that says where a shape lies, but for those that it had `before`.
pub fn geometry(shape: &Shape, before: Option<&Shape>, attribute: &mut dyn FnMut(&str, &dyn Display)) {
    if let Shape::Path(segments, _) = shape {
        return attribute("d", &path_data(segments));
    }
    let before = before.map(measures).unwrap_or_default();
    let changed = measures(shape).into_iter().filter(|measure| !before.contains(measure));
    changed.for_each(|(name, value)| attribute(name, &Short(value)));
}

fn write_shape(out: &mut String, shape: &Shape, theme: Option<Theme>) -> fmt::Result {
    *out += match shape {
        Shape::Path(..) => "<path",
        Shape::Box(..) => "<rect",
        Shape::Text { .. } => "<text",
    };
    geometry(shape, None, &mut |name, value| write!(out, r#" {name}="{value}""#).unwrap_or_default());
    let paint = match shape {
        Shape::Path(_, paint) | Shape::Box(.., paint) => paint,
        Shape::Text { text: words, size, ink, strong, .. } => {
            let (fill, weight) =
                (Colour(Some(*ink), theme), if *strong { r#" font-weight="500""# } else { "" });
            return write!(
                out,
                r#" font-size="{}" fill="{fill}"{weight}>{}</text>"#,
                Short(*size),
                text(words)
            );
        }
    };
    let Paint { fill, stroke, width, dashed } = *paint;
    write!(out, r#" fill="{}""#, Colour(fill, theme))?;
    if stroke.is_some() {
        write!(out, r#" stroke="{}" stroke-width="{}""#, Colour(stroke, theme), Short(width))?;
    }
    out.write_str(if dashed { r#" stroke-dasharray="3 2.5"/>"# } else { "/>" })
}

/// Shapes for an `<svg>` that centres its text and joins its lines round. Without a theme they use CSS variables.
pub fn markup(shapes: &[Shape], theme: Option<Theme>) -> String {
    let mut out = String::new();
    shapes
        .iter()
        .try_for_each(|shape| write_shape(&mut out, shape, theme))
        .expect("writing to a string succeeds");
    out
}

/// An `<svg>` element in the page's colours, which ends in the markup `above`. Figures for which `attributes` gives
/// none are hidden from screen readers.
pub fn picture(scene: &Scene, attributes: impl Fn(&Figure) -> Option<String>, above: &str) -> String {
    let (corner, size) = (scene.bounds.min.rounded(), scene.bounds.size().rounded());
    let mut out = format!(
        r#"<svg viewBox="{2} {3} {0} {1}" style="--width:{0}px;--height:{1}px">"#,
        size.0, size.1, corner.0, corner.1
    );
    for figure in &scene.figures {
        let attributes = attributes(figure).unwrap_or_else(|| r#"aria-hidden="true""#.into());
        out += &format!("<g {attributes}>{}</g>", markup(&figure.shapes, None));
    }
    out + above + "</svg>"
}

/// A file that stands alone.
pub fn file(scene: &Scene, title: &str, theme: Theme) -> String {
    let (corner, size) = (Pair(scene.bounds.min), scene.bounds.size());
    let (width, height) = (Short(size.x.max(1.0)), Short(size.y.max(1.0)));
    let background = if theme == Theme::Light { Ink::Panel } else { Ink::Paper };
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{corner} {width} {height}\" \
         font-family=\"{FONTS}\" text-anchor=\"middle\" stroke-linejoin=\"round\">\n<title>{}</title>\n{}\n",
        text(title),
        markup(&[Shape::Box(scene.bounds, 0.0, Paint::fill(background))], Some(theme)),
    );
    for figure in &scene.figures {
        out += &format!("<g>{}</g>\n", markup(&figure.shapes, Some(theme)));
    }
    out + "</svg>\n"
}
