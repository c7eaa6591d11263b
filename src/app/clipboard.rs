//! Copying, and whether it has worked. A browser may refuse, and answers only some frames later.

use egui::{ColorImage, Context, Id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    #[default]
    Waiting,
    Copied,
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only a browser refuses"))]
    Refused,
}

/// Of the latest copy.
#[derive(Clone, Copy, Default)]
struct Latest {
    outcome: Outcome,
    /// Whether the user has yet to hear that it has worked.
    wants_news: bool,
}

fn with_latest<T>(ctx: &Context, act: impl FnOnce(&mut Latest) -> T) -> T {
    ctx.data_mut(|data| act(data.get_temp_mut_or_default(Id::unique("clipboard"))))
}

fn begin(ctx: &Context) {
    let outcome = if cfg!(target_arch = "wasm32") { Outcome::Waiting } else { Outcome::Copied };
    with_latest(ctx, |latest| *latest = Latest { outcome, wants_news: true });
    ctx.request_repaint();
}

pub(super) fn copy_text(ctx: &Context, text: String) {
    ctx.copy_text(text);
    begin(ctx);
}

pub(super) fn copy_image(ctx: &Context, image: ColorImage) {
    ctx.copy_image(image);
    begin(ctx);
}

#[cfg(target_arch = "wasm32")]
pub(super) fn set_outcome(ctx: &Context, outcome: Outcome) {
    with_latest(ctx, |latest| {
        // A copy from a text field needs no remark, unless it fails.
        *latest = Latest { outcome, wants_news: latest.wants_news || outcome == Outcome::Refused };
    });
}

/// For a dialog that shows the outcome itself, in place of the news.
pub(super) fn outcome(ctx: &Context) -> Outcome {
    with_latest(ctx, |latest| {
        latest.wants_news = false;
        latest.outcome
    })
}

/// The outcome, once, when it is known.
pub(super) fn take_news(ctx: &Context) -> Option<Outcome> {
    with_latest(ctx, |latest| {
        (latest.outcome != Outcome::Waiting && std::mem::take(&mut latest.wants_news)).then_some(latest.outcome)
    })
}
