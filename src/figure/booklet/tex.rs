//! Blocks as a LaTeX article. The author's words stay text, and only harmless commands of a formula reach the file.

use super::lines::Line;
use super::{Block, Inline, Lettering, TEXT_WIDTH};
use crate::base::error::Result;
use crate::base::files::Put;
use crate::figure::metrics::{Font, glyph, is_chinese};
use crate::figure::write::pdf::{self, Graphic};
use crate::figure::write::tex::definitions;
use crate::figure::write::tex_text::{beyond_pdflatex, escaped};
use crate::figure::{Drawing, Theme, math};

const PREAMBLE: &str = r"\documentclass[a4paper]{article}
\usepackage[textwidth=460bp,vmargin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,graphicx,tabularx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{3em}
\newcommand{\answerline}{\par\nobreak\vspace{12pt}\hrulefill\par}
";
/// LaTeX refuses lists that are nested deeper.
const DEEPEST: usize = 4;
/// A table with more characters in a row has its cells wrapped.
const LONGEST_ROW: usize = 80;

/// A picture cannot break across lines, so one of Chinese words has at most this many characters.
const LONGEST_PICTURE: usize = 8;
/// The size in points of our type that matches the article's 10 pt Computer Modern.
const TYPE_SIZE: f64 = 8.7;

struct Article<'a> {
    folder: &'a str,
    put: Put<'a>,
    figures: usize,
    has_ctex: bool,
}

/// Whether an article of this text is set by XeLaTeX with ctex. One that only quotes a Chinese title is not.
pub(crate) fn needs_ctex(text: &str) -> bool {
    let letters = || text.chars().filter(|character| character.is_alphabetic());
    10 * letters().filter(|letter| is_chinese(*letter)).count() > letters().count()
}

/// The characters of `text` that its article would not show.
pub(crate) fn beyond_latex(text: &str) -> impl Iterator<Item = char> {
    let has_ctex = needs_ctex(text);
    let is_shown = move |character: char| is_chinese(character) && (has_ctex || glyph(character, false).is_some());
    beyond_pdflatex(text).into_iter().filter(move |character| !is_shown(*character))
}

/// The text of the article. Its figures are handed to `put` as PDF files in `folder`, whose name TeX must be able to read.
pub(crate) fn latex(blocks: &[Block], has_ctex: bool, folder: &str, put: Put) -> Result<String> {
    let body = Article { folder, put, figures: 0, has_ctex }.blocks(blocks, 0)?;
    let (engine, chinese) = if has_ctex { ("xelatex", "\\usepackage{ctex}\n") } else { ("pdflatex", "") };
    let definitions = definitions(&body);
    Ok(format!(
        "% A handout from springlab. Compile it with {engine}.\n{PREAMBLE}{chinese}{definitions}\\begin{{document}}\n\n{body}\\end{{document}}\n"
    ))
}

fn lettered(text: &str, lettering: Lettering) -> String {
    let tex = escaped(&text.replace(char::is_control, " "));
    match lettering {
        // An address may break after a slash.
        Lettering::Plain if text.contains("://") => tex.replace('/', r"/\allowbreak{}"),
        Lettering::Plain => tex,
        Lettering::Emphasis => format!(r"\emph{{{tex}}}"),
        Lettering::Strong => format!(r"\textbf{{{tex}}}"),
        Lettering::Code => format!(r"\texttt{{{}}}", tex.replace(" $", "$").replace("  ", "~~")),
    }
}

impl Article<'_> {
    fn include(&mut self, graphic: Graphic, size: [f64; 2]) -> Result<String> {
        self.figures += 1;
        let file = format!("{}/{:02}.pdf", self.folder, self.figures);
        (self.put)(&file, &pdf::pages("", &[pdf::filled(size, graphic)], None)?)?;
        Ok(format!(r"\includegraphics{{{file}}}"))
    }

    /// A formula with a command that is not known to be harmless is drawn here, and included as a picture.
    fn formula(&mut self, tex: &str, is_display: bool) -> Result<String> {
        if let Ok(tex) = math::portable(tex) {
            return Ok(if is_display { format!(r"\[ {tex} \]") } else { format!(r"\({tex}\)") });
        }
        if is_display {
            let line = Line::of_formula(tex, Font::regular(TYPE_SIZE), TEXT_WIDTH);
            return Ok(format!(r"\[ {} \]", self.picture_of(&line)?));
        }
        self.drawn_in_line(Inline::Formula(tex.to_owned()))
    }

    fn picture_of(&mut self, line: &Line) -> Result<String> {
        let [above, below] = line.extent(Font::regular(TYPE_SIZE));
        let size = [line.width() + 1.0, above + below];
        let drawing = Drawing::new(size, Theme::Light, line.items([0.5, above]));
        let picture = self.include(Graphic::Drawn(&drawing), size)?;
        Ok(format!(r"\raisebox{{-{below:.1}bp}}{{{picture}}}"))
    }

    fn drawn_in_line(&mut self, inline: Inline) -> Result<String> {
        let lines = super::lines::wrap(&[inline], Font::regular(TYPE_SIZE), TEXT_WIDTH);
        lines.iter().map(|line| self.picture_of(line)).collect()
    }

    /// pdfLaTeX has no Chinese, so without ctex such words are drawn here, and included as pictures.
    fn words(&mut self, text: &str, lettering: Lettering) -> Result<String> {
        let has_ctex = self.has_ctex;
        let is_drawn = |character: char| !has_ctex && is_chinese(character);
        let characters: Vec<char> = text.chars().collect();
        let mut tex = String::new();
        for run in characters.chunk_by(|a, b| is_drawn(*a) == is_drawn(*b)) {
            if is_drawn(run[0]) {
                for part in run.chunks(LONGEST_PICTURE) {
                    tex += &self.drawn_in_line(Inline::Words(String::from_iter(part), lettering))?;
                    tex += r"\allowbreak{}";
                }
            } else {
                tex += &lettered(&String::from_iter(run), lettering);
            }
        }
        Ok(tex)
    }

    fn text(&mut self, text: &[Inline]) -> Result<String> {
        let written = |inline: &Inline| match inline {
            Inline::Words(text, lettering) => self.words(text, *lettering),
            Inline::Formula(tex) => self.formula(tex, false),
        };
        text.iter().map(written).collect()
    }

    fn table(&mut self, rows: &[Vec<Vec<Inline>>]) -> Result<String> {
        let length = |inline: &Inline| match inline {
            Inline::Words(text, _) => unicode_width::UnicodeWidthStr::width(text.as_str()),
            Inline::Formula(tex) => tex.len() / 2,
        };
        let columns = rows.first().map_or(1, Vec::len);
        let widest = |column: usize| {
            rows.iter()
                .filter_map(|row| Some(row.get(column)?.iter().map(length).sum::<usize>() + 2))
                .max()
                .unwrap_or(0)
        };
        let (name, layout) = match (0..columns).map(widest).sum::<usize>() > LONGEST_ROW {
            true => ("tabularx", format!(r"{{\linewidth}}{{{}}}", "X".repeat(columns))),
            false => ("tabular", format!("{{{}}}", "l".repeat(columns))),
        };
        let mut body = String::new();
        for (index, row) in rows.iter().enumerate() {
            let cells =
                row.iter().map(|cell| Ok(format!("{{{}}}", self.text(cell)?))).collect::<Result<Vec<String>>>()?;
            body += &format!("{} \\\\{}\n", cells.join(" & "), if index == 0 { r" \hline" } else { "" });
        }
        Ok(format!("\\begin{{center}}\\begin{{{name}}}{layout}\n{body}\\end{{{name}}}\\end{{center}}"))
    }

    fn blocks(&mut self, blocks: &[Block], depth: usize) -> Result<String> {
        let mut tex = String::new();
        for block in blocks {
            let written = match block {
                Block::Heading(level, text) => {
                    let command = ["section", "subsection"].get(level - 1).unwrap_or(&"subsubsection");
                    format!(r"\{command}*{{{}}}", self.text(text)?)
                }
                Block::Paragraph(text) => self.text(text)?,
                Block::Formula(formula) => {
                    // An empty line before it would leave a gap.
                    tex.pop();
                    self.formula(formula, true)?
                }
                Block::Code(code) => {
                    let indented = |line: &str| Ok(format!(r"\hspace*{{2em}}{}", self.words(line, Lettering::Code)?));
                    code.lines().map(indented).collect::<Result<Vec<String>>>()?.join("\\\\\n")
                }
                Block::List(_, items) if depth >= DEEPEST => {
                    items.iter().map(|item| self.blocks(item, depth)).collect::<Result<String>>()?
                }
                Block::List(first, items) => {
                    let mut list = "\\begin{itemize}\n".to_owned();
                    for (index, item) in items.iter().enumerate() {
                        let label = first.map_or("{}".to_owned(), |first| format!("[{}.]", first + index as u64));
                        list += &format!("\\item{label} {}\n", self.blocks(item, depth + 1)?.trim_end());
                    }
                    list + r"\end{itemize}"
                }
                Block::Indented(blocks) if depth >= DEEPEST => self.blocks(blocks, depth)?,
                Block::Indented(blocks) => {
                    format!("\\begin{{quote}}\n{}\n\\end{{quote}}", self.blocks(blocks, depth + 1)?.trim_end())
                }
                Block::Table(rows) => self.table(rows)?,
                Block::Figure(_) | Block::Picture(_) => {
                    let picture = block
                        .graphic(TEXT_WIDTH - 50.0 * depth as f64)
                        .map(|(graphic, size)| self.include(graphic, size));
                    format!(r"\begin{{center}}{}\end{{center}}", picture.transpose()?.unwrap_or_default())
                }
                Block::Room(lines) => r"\answerline".repeat(*lines),
            };
            tex += &(written + "\n\n");
        }
        Ok(tex)
    }
}
