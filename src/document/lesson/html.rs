//! A lesson's Markdown made safe to hand out: the author's HTML stays text, and nothing is fetched.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Pictures;
use super::parse::parser;
use crate::figure::math::inline_svg;
use html_escape::encode_double_quoted_attribute as escaped;

/// Whether following a link is harmless.
pub(crate) fn is_web_link(url: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}

/// The text of Markdown without its marks, as for a picture's description.
pub(crate) fn plain_words(markdown: &str) -> String {
    let words = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.into_string()),
        _ => None,
    };
    parser(markdown).filter_map(words).collect()
}

/// Markdown as HTML, with formulas as SVG and pictures in the page itself.
pub(super) fn from_markdown(markdown: &str, pictures: &Pictures) -> String {
    let formula = |tex: &str, display: bool| {
        let svg = inline_svg(tex, display).unwrap_or_else(|_| format!("<code>{}</code>", escaped(tex)));
        Event::InlineHtml(if display { format!("<span class=\"formula\">{svg}</span>") } else { svg }.into())
    };
    // Links do not nest, so one flag pairs each end with its start.
    let mut in_link = false;
    let mut in_picture = false;
    let safe = parser(markdown).into_offset_iter().filter_map(|(event, span)| match event {
        Event::End(TagEnd::Image) => {
            in_picture = false;
            None
        }
        _ if in_picture => None,
        Event::Start(Tag::Image { ref dest_url, .. }) if let Some(picture) = pictures.get(dest_url) => {
            in_picture = true;
            let (kind, _, bytes) = picture.file();
            Some(Event::InlineHtml(crate::document::html::picture(kind, &bytes, &plain_words(&markdown[span])).into()))
        }
        Event::InlineMath(tex) => Some(formula(&tex, false)),
        Event::DisplayMath(tex) => Some(formula(&tex, true)),
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Image { .. }) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            in_link = is_web_link(dest_url);
            in_link.then_some(event)
        }
        Event::End(TagEnd::Link) => in_link.then_some(event),
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe);
    html
}

/// Markdown with any HTML in it turned into text. `show` gives what stands for a picture, from its address
/// and its description.
pub(super) fn without_html(markdown: &str, mut show: impl FnMut(&str, &str) -> Option<String>) -> String {
    let mut safe = String::new();
    let mut from = 0;
    for (event, span) in parser(markdown).into_offset_iter() {
        let source = &markdown[span.clone()];
        let new = match event {
            _ if span.start < from => None,
            Event::Html(_) | Event::InlineHtml(_) => Some(source.replace('<', "&lt;")),
            Event::Start(Tag::Image { dest_url, .. }) => show(&dest_url, &plain_words(source)),
            _ => None,
        };
        if let Some(new) = new {
            safe += &markdown[from..span.start];
            safe += &new;
            from = span.end;
        }
    }
    safe + &markdown[from..]
}
