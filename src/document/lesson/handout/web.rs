//! A handout as one HTML page that needs no other file, and as Markdown with its figures.

use html_escape::encode_double_quoted_attribute as escaped;

use super::contents::HandoutSection;
use crate::base::error::Result;
use crate::base::files::Put;
use crate::document::lesson::Lesson;
use crate::document::lesson::html::{from_markdown, without_html};

pub(super) fn html(lesson: &Lesson, sections: &[HandoutSection]) -> Result<String> {
    let prose = |markdown: &str| from_markdown(markdown, &lesson.pictures);
    let mut html = format!("<h1>{}</h1>\n", escaped(&lesson.title));
    for section in sections {
        html += if section.is_a_summary { "<section class=\"summary\"><div>\n" } else { "<section><div>\n" };
        if !section.full_heading().is_empty() {
            let role =
                if section.role.is_empty() { String::new() } else { format!("<small>{}</small> ", section.role) };
            html += &format!("<h2>{role}{}</h2>\n", escaped(&section.heading));
        }
        html += &(prose(&section.markdown) + "</div>\n");
        if let Some(plot) = &section.plot {
            let svg = plot.svg()?;
            let class = if plot.is_beside { " class=\"beside\"" } else { "" };
            html += &format!("<figure{class}>{}</figure>\n", &svg[svg.find("<svg").unwrap_or(0)..]);
        }
        for (label, markdown) in &section.asides {
            html += &format!("<aside><p><b>{label}</b></p>\n{}</aside>\n", prose(markdown));
        }
        html += &("<div class=\"blank\"></div>\n".repeat(section.room) + "</section>\n");
    }
    Ok(crate::document::html::page(&lesson.title, &html))
}

/// Markdown that shows just this text.
fn literal(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>&$#~".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn image(description: &str, file: &str) -> String {
    format!("![{}](<{}>)", literal(description), file.replace('<', "%3C").replace('>', "%3E"))
}

pub(super) fn markdown(lesson: &Lesson, sections: &[HandoutSection], folder: &str, put: Put) -> Result<String> {
    let mut pictures = std::collections::BTreeMap::new();
    let mut prose = |markdown: &str| {
        without_html(markdown, |address, description| {
            let (_, extension, bytes) = lesson.pictures.get(address)?.file();
            let file = format!("{folder}/picture-{}.{extension}", lesson.pictures.number(address));
            pictures.insert(file.clone(), bytes);
            Some(image(description, &file))
        })
    };
    let mut parts = vec![format!("# {}", literal(&lesson.title))];
    for section in sections {
        let heading = section.full_heading();
        parts.extend((!heading.is_empty()).then(|| format!("## {}", literal(&heading))));
        parts.push(prose(&section.markdown));
        if let Some(plot) = &section.plot {
            let file = format!("{folder}/{:02}.svg", plot.number);
            put(&file, plot.svg()?.as_bytes())?;
            let kinds: Vec<&str> = plot.settings.view.shown_rows().iter().map(|kind| kind.title()).collect();
            parts.push(image(&kinds.join(", "), &file));
        }
        parts.extend(section.asides.iter().flat_map(|(label, markdown)| [format!("**{label}**"), prose(markdown)]));
        parts.extend(std::iter::repeat_n("&nbsp;\n\n___".to_owned(), section.room));
    }
    pictures.iter().try_for_each(|(file, bytes)| put(file, bytes))?;
    parts.retain(|part| !part.is_empty());
    Ok(parts.join("\n\n") + "\n")
}
