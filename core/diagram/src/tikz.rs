//! Scenes as TikZ, in a document that compiles alone and whose picture can be pasted into another.

use std::fmt::{self, Display, Write};

use crate::svg::Short;
use crate::{Ink, Paint, Scene, Segment, Shape, Theme, Vector};

/// Points to a pixel, as in CSS.
const SCALE: f64 = 0.75;
/// TeX's lengths end at 16,383 points.
const LONGEST_SIDE: f64 = 15_000.0;

/// The command for a letter or a sign that pdfLaTeX knows only in mathematics.
fn symbol(letter: char) -> Option<&'static str> {
    const NAMES: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau \
        υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ≤leq ≥geq ≠neq ∞infty ∧wedge ∨vee";
    NAMES.split(' ').find_map(|entry| entry.strip_prefix(letter)).filter(|_| !letter.is_ascii())
}

/// Makes any text print as itself.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    for letter in text.chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', letter]),
            '\\' => out += r"\textbackslash{}",
            '^' => out += r"\textasciicircum{}",
            '~' => out += r"\textasciitilde{}",
            '<' => out += r"\textless{}",
            '>' => out += r"\textgreater{}",
            '|' => out += r"\textbar{}",
            '"' => out += r"\textquotedbl{}",
            '-' | '`' | '\'' | ',' => out.extend(['{', letter, '}']),
            _ if let Some(name) = symbol(letter) => out.extend([r"\ensuremath{\", name, "}"]),
            '−' => out += r"\ensuremath{-}",
            _ if letter.is_control() => out.push(' '),
            _ => out.push(letter),
        }
    }
    out
}

struct Colour(Option<Ink>);

impl Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(ink) => write!(out, "net-{}", ink.name()),
            None => out.write_str("none"),
        }
    }
}

struct Picture {
    out: String,
    origin: Vector,
    /// Below 1 for a scene that is too large for TeX.
    shrink: f64,
}

impl Picture {
    fn at(&self, point: Vector) -> String {
        let Vector { x, y } = (point - self.origin) * self.shrink;
        format!("({},{})", Short(x), Short(y))
    }

    fn points(&self, length: f64) -> String {
        format!("{:.2}pt", length * self.shrink * SCALE)
    }

    fn options(&self, Paint { fill, stroke, width, dashed }: Paint) -> String {
        let dashes = if dashed {
            format!(", dash pattern=on {} off {}", self.points(3.0), self.points(2.5))
        } else {
            String::new()
        };
        format!("fill={}, draw={}, line width={}{dashes}", Colour(fill), Colour(stroke), self.points(width))
    }

    fn shape(&mut self, shape: &Shape) {
        let command = match shape {
            Shape::Path(segments, paint) => {
                let path = segments.iter().map(|segment| match *segment {
                    Segment::Move(to) => self.at(to),
                    Segment::Line(to) => format!("-- {}", self.at(to)),
                    Segment::Curve(a, b, to) => {
                        format!(".. controls {} and {} .. {}", self.at(a), self.at(b), self.at(to))
                    }
                    Segment::Circle(centre, radius) => {
                        format!("{} circle[radius={}]", self.at(centre), self.points(radius))
                    }
                    Segment::Close => "-- cycle".into(),
                });
                format!(r"\path[{}] {}", self.options(*paint), path.collect::<Vec<_>>().join(" "))
            }
            Shape::Box(rect, radius, paint) => {
                let (options, radius) = (self.options(*paint), self.points(*radius));
                format!(
                    r"\path[{options}, rounded corners={radius}] {} rectangle {}",
                    self.at(rect.min),
                    self.at(rect.max)
                )
            }
            Shape::Text { at, text, size, ink, .. } => {
                let (baseline, size) = (self.at(*at + Vector::new(0.0, size * 0.35)), self.points(*size));
                format!(
                    r"\node[text={}, font=\sffamily\fontsize{{{size}}}{{{size}}}\selectfont] at {baseline} {{{}}}",
                    Colour(Some(*ink)),
                    escape(text)
                )
            }
        };
        let _ = writeln!(self.out, "  {command};");
    }
}

/// LuaLaTeX and XeLaTeX print any script. Under pdfLaTeX a letter that it lacks becomes a question mark.
fn preamble(scene: &Scene) -> String {
    let mut out = String::from(
        "\\documentclass{standalone}\n\\usepackage{iftex,tikz}\n\\ifPDFTeX\n  \\usepackage[T1]{fontenc}\\usepackage{lmodern}\n",
    );
    for shape in scene.figures.iter().flat_map(|figure| &figure.shapes) {
        let Shape::Text { text, .. } = shape else { continue };
        for letter in
            escape(text).chars().filter(|&letter| letter > '\u{17F}' && !"…–—‘’“”€→".contains(letter))
        {
            let rule = format!(
                "  \\DeclareUnicodeCharacter{{{:04X}}}{{?}} % Use lualatex to print this letter.\n",
                letter as u32
            );
            out += if out.contains(&rule) { "" } else { &rule };
        }
    }
    out + "\\else\n  \\usepackage{fontspec}\\IfFontExistsTF{DejaVu Sans}{\\setsansfont{DejaVu Sans}[Scale=0.9]}{}\n\\fi\n\\begin{document}\n"
}

pub fn file(scene: &Scene, theme: Theme) -> String {
    let size = scene.bounds.size();
    let shrink = (LONGEST_SIDE / size.x.max(size.y).max(1.0)).min(1.0);
    let mut picture = Picture { out: String::new(), origin: scene.bounds.min, shrink };
    picture.out += &preamble(scene);
    picture.out += &format!(
        "\\begin{{tikzpicture}}[x={SCALE}pt, y=-{SCALE}pt, line join=round, anchor=base, inner sep=0pt]\n"
    );
    for ink in Ink::all() {
        picture.out +=
            &format!("  \\definecolor{{{}}}{{HTML}}{{{:06X}}}\n", Colour(Some(ink)), ink.rgb(theme));
    }
    picture.shape(&Shape::Box(
        scene.bounds,
        0.0,
        Paint { fill: (theme == Theme::Dark).then_some(Ink::Paper), ..Paint::default() },
    ));
    scene.figures.iter().flat_map(|figure| &figure.shapes).for_each(|shape| picture.shape(shape));
    picture.out + "\\end{tikzpicture}\n\\end{document}\n"
}
