//! How the window looks: type large enough for a hall, and strong contrast in both themes.

use egui::{Color32, Context, FontFamily, FontId, RichText, Stroke, TextStyle, Ui, vec2};

use super::{figure_view, fonts};
use crate::figure::{self, Paint};

/// Points. Figures use the same size for their axis labels.
const BODY: f32 = 15.0;

fn palette(dark: bool) -> figure::Theme {
    if dark { figure::Theme::Dark } else { figure::Theme::Light }
}

/// An ink's colour in the theme that `ui` has.
pub(crate) fn colour(ui: &Ui, paint: impl Into<Paint>) -> Color32 {
    figure_view::colour(palette(ui.visuals().dark_mode).colour(paint))
}

/// Colours for a light and for a dark ground, each with a contrast of at least 4.5.
pub(crate) fn pick(ui: &Ui, light: [u8; 3], dark: [u8; 3]) -> Color32 {
    let [red, green, blue] = if ui.visuals().dark_mode { dark } else { light };
    Color32::from_rgb(red, green, blue)
}

/// The style of figures in `ui`. Their type grows a little with the window.
pub(crate) fn figure_style(ui: &Ui) -> figure::Style {
    let window = ui.ctx().content_rect().size();
    figure::Style::new(
        palette(ui.visuals().dark_mode),
        f64::from((window.x / 76.0).min(window.y / 52.0).clamp(14.0, 20.0)),
    )
}

pub(crate) fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(fonts::bold())
}

/// The size of the body text in `ui`, in points.
pub(crate) fn em(ui: &Ui) -> f32 {
    TextStyle::Body.resolve(ui.style()).size
}

pub(crate) fn install(ctx: &Context) {
    fonts::install_fonts(ctx);
    super::clicks::install(ctx);
    // Where the system has no preference: projectors show dark on light best.
    ctx.options_mut(|options| options.fallback_theme = egui::Theme::Light);
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Body, FontId::proportional(BODY)),
            (TextStyle::Button, FontId::proportional(BODY)),
            (TextStyle::Heading, FontId::new(19.0, fonts::bold())),
            (TextStyle::Monospace, FontId::new(14.0, FontFamily::Monospace)),
        ]
        .into();
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.interact_size.y = 22.0;
        // By default a bar shows only under the pointer, and nothing would tell that there is more.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        let dark = visuals.dark_mode;
        let ink = |ink: figure::Ink| figure_view::colour(palette(dark).colour(ink));
        let paper = ink(figure::Ink::Background);
        let text = ink(figure::Ink::Text);
        let tint = |fraction: f32| paper.lerp_to_gamma(text, fraction);
        let accent = if dark { Color32::from_rgb(110, 180, 255) } else { Color32::from_rgb(0, 95, 184) };
        visuals.panel_fill = tint(0.045);
        visuals.window_fill = tint(0.02);
        visuals.extreme_bg_color = paper;
        visuals.weak_text_color = Some(ink(figure::Ink::Muted));
        visuals.selection.bg_fill = paper.lerp_to_gamma(accent, 0.3);
        visuals.selection.stroke = Stroke::new(1.5, text);
        visuals.text_edit_bg_color = Some(if dark { tint(0.14) } else { paper });
        visuals.hyperlink_color = accent;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = text;
        widgets.inactive.fg_stroke.color = text;
        widgets.inactive.bg_fill = tint(0.2);
        widgets.inactive.weak_bg_fill = tint(0.12);
        // The keyboard's focus takes the active style, so it gets a ring that shows from afar.
        widgets.active.bg_stroke = Stroke::new(2.0, accent);
        widgets.active.weak_bg_fill = paper.lerp_to_gamma(accent, 0.25);
        widgets.active.bg_fill = paper.lerp_to_gamma(accent, 0.45);
        // Without an edge, a white field is lost on a white dialog.
        widgets.inactive.bg_stroke = Stroke::new(1.0, tint(0.24));
    });
}
