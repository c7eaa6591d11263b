//! Runs the window on a desktop.

use std::path::PathBuf;

use resvg::{tiny_skia, usvg};

use super::settings::SettingsFile;
use super::{App, settings};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::i18n::{Lang, tr};
use crate::document::link::Link;
use crate::document::{Experiment, MAX_FILE_BYTES};

const NAME: &str = "springlab";

struct Desktop {
    app: App,
    /// `None` where the system has no place for settings.
    settings_file: Option<SettingsFile>,
    has_been_fitted: bool,
}

/// Points that a title bar and a task bar take of a screen's height.
const DESKTOP_BARS: f32 = 90.0;

/// Shrinks a window whose foot would be off the screen. False while the screen's size is not known.
fn fit_to_the_screen(ctx: &egui::Context) -> bool {
    let viewport = ctx.input(|input| input.viewport().clone());
    let Some(screen) = viewport.monitor_size else { return false };
    let (size, most) = (ctx.content_rect().size(), screen - egui::vec2(0.0, DESKTOP_BARS / ctx.zoom_factor()));
    if viewport.maximized != Some(true) && size.y > most.y && most.y > 360.0 {
        ctx.send_viewport_cmd(egui::ViewportCommand::InnerSize(size.min(most)));
    }
    true
}

/// Runs until the window is closed. `file` or `link` is opened on top of the experiment, as if dropped.
pub(crate) fn run(
    experiment: Option<Experiment>,
    file: Option<PathBuf>,
    link: Option<Link>,
    lang: Option<Lang>,
) -> Result<()> {
    let file = file.map(|path| files::read(&path, MAX_FILE_BYTES).map(|bytes| (path, bytes))).transpose()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(NAME)
        .with_icon(icon().unwrap_or_default())
        .with_inner_size([1280.0, 800.0])
        .with_clamp_size_to_monitor_size(true)
        .with_min_inner_size([360.0, 360.0]);
    // The window's last place is restored, which may be that of a presentation.
    let window_builder: eframe::WindowBuilderHook = Box::new(|builder| builder.with_fullscreen(false));
    let options = eframe::NativeOptions { viewport, window_builder: Some(window_builder), ..Default::default() };
    let start = |context: &eframe::CreationContext| {
        let settings_file = eframe::storage_dir(NAME).map(|folder| SettingsFile(folder.join("settings.json")));
        let stored = settings_file.as_ref().and_then(SettingsFile::read);
        let mut app = App::new(&context.egui_ctx, stored.as_deref().unwrap_or_default(), experiment, lang);
        if let Some(file) = &settings_file {
            app.guard_settings(stored.as_deref(), file);
        }
        app.files.belong_to(context);
        if let Some(link) = link {
            app.open_link(Ok(link));
        }
        app.open_files(&Vec::from_iter(file));
        Ok(Box::new(Desktop { app, settings_file, has_been_fitted: false }) as Box<dyn eframe::App>)
    };
    eframe::run_native(NAME, options, Box::new(start))
        .map_err(|cause| Error::system(tr!(the_window_could_not_be_opened, cause = cause)))
}

fn icon() -> Option<egui::IconData> {
    let tree = usvg::Tree::from_str(include_str!("icon.svg"), &usvg::Options::default()).ok()?;
    let mut pixels = tiny_skia::Pixmap::new(256, 256)?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(2.0, 2.0), &mut pixels.as_mut());
    Some(egui::IconData { width: 256, height: 256, rgba: pixels.take_demultiplied() })
}

impl eframe::App for Desktop {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.has_been_fitted = self.has_been_fitted || fit_to_the_screen(ui.ctx());
        self.app.show(ui);
        self.app.ask_to_be_stored(ui.ctx());
    }

    /// eframe's own store is not written whole or not at all, so it keeps only the window's place.
    fn save(&mut self, _: &mut dyn eframe::Storage) {
        if let Some(file) = &self.settings_file {
            file.store(&mut self.app);
        }
    }

    fn auto_save_interval(&self) -> std::time::Duration {
        settings::AUTOSAVE
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_icon_is_drawn_with_clear_corners() {
        let rgba = icon().unwrap().rgba;
        assert_eq!((rgba[3], &rgba[4 * (30 * 256 + 128)..][..4]), (0, &[0x00, 0x5f, 0xb8, 0xff][..]));
    }
}
