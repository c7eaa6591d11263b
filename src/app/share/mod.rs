//! Giving and taking links: the Share dialog, pasting a link, and the way out of an embedded window.

mod qr;
#[cfg(test)]
mod tests;

use egui::{Align, Align2, Area, Button, Context, Id, Key, Label, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};
use qr::Qr;

use super::actions::{Action, Actions, Preference};
use super::clipboard::{self, Outcome};
use super::lessons::Lessons;
use super::session::Session;
use super::theme;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::document::link::{Address, Content, Link};
use crate::figure::Ink;

/// The width of the controls beside the code, in points.
const CONTROLS: f32 = 310.0;

#[derive(Default)]
pub(super) struct ShareDialog {
    /// In a browser, the address of the page itself.
    pub own_address: String,
    dialog: Option<ShareOptions>,
    /// What has been typed or pasted, while the window asks for a link to open.
    pub incoming: Option<String>,
}

struct ShareOptions {
    /// Whether the link leads to the lesson's beat, and not just to what is on the session.
    beat: bool,
    embed: bool,
    /// Whether to show the code alone.
    for_the_room: bool,
    /// A link is copied as soon as it is made.
    made: Result<SharedLink>,
}

struct SharedLink {
    /// The link, or the HTML that embeds it.
    text: String,
    qr: Option<Qr>,
    has_address: bool,
}

/// A link to the lesson's `beat`, or else to what is on the session.
fn link_to(session: &Session, lessons: &Lessons, beat: bool) -> Link {
    let view = || Content::figure(session.scenario(), session.figure_settings(), session.inspecting);
    Link::to(lessons.place().filter(|_| beat).unwrap_or_else(view))
}

/// A lone word is more likely the name of a site, such as `moodle`, than of a machine. That takes a scheme or a port.
fn hosted_at(typed: &str) -> Result<Address> {
    let plain = crate::base::text::plain_text(typed);
    let host = plain.split(['/', '?', '#']).next().unwrap_or_default();
    if !host.trim_matches('.').contains(['.', ':']) && !host.eq_ignore_ascii_case("localhost") {
        let error = Error::input(tr!(text_is_not_a_web_address, text = quote(typed)));
        return Err(error.with_help("https://example.edu/springlab/"));
    }
    typed.parse()
}

impl ShareDialog {
    /// Opens the dialog and copies the link. `address` is where the web app is hosted, as it was typed.
    pub(super) fn open(&mut self, ctx: &Context, session: &Session, lessons: &Lessons, address: &str) {
        let beat = lessons.is_on_script(session);
        let made = self.copy_link(ctx, link_to(session, lessons, beat), address, false);
        self.dialog = Some(ShareOptions { beat, embed: false, for_the_room: lessons.is_presenting(), made });
    }

    fn copy_link(&self, ctx: &Context, link: Link, address: &str, embed: bool) -> Result<SharedLink> {
        let address = match address.trim() {
            "" => self.own_address.parse().unwrap_or_default(),
            typed => hosted_at(typed)?,
        };
        let with = |embed: bool| Link { embed, ..link.clone() }.at(&address);
        let plain = with(false)?;
        let frame = |link: String| {
            let source = html_escape::encode_double_quoted_attribute(&link);
            format!(
                r#"<iframe src="{source}" title="springlab" width="100%" height="600" allow="fullscreen; clipboard-write"></iframe>"#
            )
        };
        let qr = Qr::of(&plain);
        let text = if embed { frame(with(true)?) } else { plain };
        clipboard::copy_text(ctx, text.clone());
        Ok(SharedLink { text, qr, has_address: address.is_set() })
    }

    pub(super) fn show(
        &mut self,
        ctx: &Context,
        session: &Session,
        lessons: &Lessons,
        address: &str,
        actions: &mut Actions,
    ) {
        self.ask_for_link(ctx, actions);
        let Some(mut dialog) = self.dialog.take() else { return };
        let room = ctx.content_rect().size() - egui::Vec2::splat(44.0);
        // A clicker has no other way to put it away.
        let is_turned = ctx.input(|input| input.key_pressed(Key::PageDown) || input.key_pressed(Key::PageUp));
        if let (Ok(SharedLink { qr: Some(qr), has_address: true, .. }), true) = (&mut dialog.made, dialog.for_the_room)
        {
            let modal = Modal::new(Id::unique("code")).show(ctx, |ui| qr.show(ui, room.min_elem()));
            self.dialog = Some(dialog).filter(|_| !is_turned && !modal.should_close());
            return;
        }
        let beside = room.x - CONTROLS >= 260.0;
        let side = if beside { (room.x - CONTROLS - 12.0).min(room.y).min(900.0) } else { room.x }.max(60.0);
        let modal = Modal::new(Id::unique("share")).show(ctx, |ui| {
            let layout = if beside { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) };
            let area = ScrollArea::vertical().max_height(room.y.max(60.0)).min_scrolled_height(room.y.max(60.0));
            let shown = area.show(ui, |ui| {
                let both = ui.with_layout(layout, |ui| {
                    let close = ui.vertical(|ui| {
                        ui.set_width(if beside { CONTROLS } else { side });
                        self.controls(ui, &mut dialog, session, lessons, address, actions)
                    });
                    if let Ok(SharedLink { qr: Some(qr), .. }) = &mut dialog.made {
                        qr.show(ui, side);
                    }
                    close.inner
                });
                both.inner
            });
            shown.inner
        });
        self.dialog = Some(dialog).filter(|_| !is_turned && !modal.inner && !modal.should_close());
    }

    /// True if the user closes the dialog.
    fn controls(
        &self,
        ui: &mut Ui,
        dialog: &mut ShareOptions,
        session: &Session,
        lessons: &Lessons,
        address: &str,
        actions: &mut Actions,
    ) -> bool {
        ui.heading(tr!(share));
        let mut changed = false;
        if lessons.is_open() {
            changed |= ui.radio_value(&mut dialog.beat, true, tr!(this_beat_of_the_lesson)).changed();
            changed |= ui.radio_value(&mut dialog.beat, false, tr!(only_the_experiment)).changed();
        }
        changed |= ui.checkbox(&mut dialog.embed, tr!(embed_in_a_course_page)).changed();
        let label = ui.label(tr!(where_the_web_app_is_hosted));
        let own = self.own_address.parse::<Address>().is_ok_and(|address| address.is_set());
        let hint = if own { self.own_address.as_str() } else { "https://example.edu/springlab/" };
        let mut address = address.to_owned();
        let field = TextEdit::singleline(&mut address).hint_text(hint).char_limit(1000);
        changed |= ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id).changed();
        if changed {
            // The clipboard must not keep a link that is no longer the one on show.
            dialog.made = self.copy_link(ui.ctx(), link_to(session, lessons, dialog.beat), &address, dialog.embed);
            actions.push(Action::Prefer(Preference::Address(address)));
            dialog.for_the_room = false;
        }
        ui.add_space(4.0);
        let made = &dialog.made;
        match made {
            Ok(made) => made.describe(ui),
            Err(error) => drop(ui.colored_label(theme::colour(ui, Ink::Bad), error.to_string())),
        }
        ui.add_space(4.0);
        let buttons = ui.horizontal_wrapped(|ui| {
            if let Ok(made) = made {
                let name = if dialog.embed { tr!(copy_html) } else { tr!(copy_link) };
                let name = theme::bold(name).color(theme::colour(ui, Ink::Background));
                if ui.add(Button::new(name).fill(ui.visuals().hyperlink_color)).clicked() {
                    clipboard::copy_text(ui.ctx(), made.text.clone());
                }
                if let Some(qr) = made.qr.as_ref().filter(|_| ui.button(tr!(copy_qr_code)).clicked()) {
                    clipboard::copy_image(ui.ctx(), qr.image(8));
                }
            }
            ui.button(tr!(close)).clicked()
        });
        match clipboard::outcome(ui.ctx()) {
            _ if made.is_err() => {}
            Outcome::Waiting => {}
            Outcome::Copied => drop(ui.colored_label(theme::colour(ui, Ink::Good), format!("✓ {}", tr!(copied)))),
            Outcome::Refused => {
                drop(ui.colored_label(theme::colour(ui, Ink::Warning), tr!(the_browser_refused_to_copy)))
            }
        }
        buttons.inner
    }

    fn ask_for_link(&mut self, ctx: &Context, actions: &mut Actions) {
        let Some(mut text) = self.incoming.take() else { return };
        let modal = Modal::new(Id::unique("open a link")).show(ctx, |ui| {
            ui.set_width((ctx.content_rect().width() - 50.0).clamp(100.0, 480.0));
            let label = ui.label(tr!(paste_a_springlab_link));
            let field = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY)).labelled_by(label.id);
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if !entered && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            ui.horizontal(|ui| (ui.button(tr!(open)).clicked() || entered, ui.button(tr!(cancel)).clicked())).inner
        });
        match modal.inner {
            (true, _) => actions.push(Action::OpenLink(Link::parse(&text))),
            (_, cancelled) => self.incoming = Some(text).filter(|_| !cancelled && !modal.should_close()),
        }
    }

    /// What to say when the browser has refused to open `url`. A link of our own is too long to be worth showing.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "only a browser refuses"))]
    pub(super) fn no_new_tab(&self, url: &str) -> String {
        match url.starts_with(&format!("{}#", self.own_address)) {
            true => tr!(the_frame_may_not_open_tabs, address = self.own_address),
            false => tr!(the_page_may_not_open_address, address = url),
        }
    }

    /// The one control that an embedded window has in place of its menus.
    pub(super) fn way_out(&self, ctx: &Context, session: &Session, lessons: &Lessons, actions: &mut Actions) {
        Area::new(Id::unique("way out")).anchor(Align2::RIGHT_TOP, [-6.0, 6.0]).show(ctx, |ui| {
            let button = ui.button("↗").accessible_name(tr!(open_in_the_full_workbench));
            if button.on_hover_text(tr!(open_in_the_full_workbench)).clicked() {
                let link = link_to(session, lessons, lessons.is_on_script(session));
                if let Some(fragment) = actions.check(link.fragment_for_a_browser()) {
                    ctx.open_url(egui::OpenUrl::new_tab(format!("{}#{fragment}", self.own_address)));
                }
            }
        });
    }
}

impl SharedLink {
    fn describe(&self, ui: &mut Ui) {
        let start: String = self.text.chars().take(140).chain(self.text.chars().nth(140).map(|_| '…')).collect();
        let mut job = egui::text::LayoutJob::default();
        RichText::new(start).monospace().weak().append_to(&mut job, ui.style(), Default::default(), Align::Min);
        job.wrap.break_anywhere = true;
        ui.add(Label::new(job).wrap());
        let warning = theme::colour(ui, Ink::Warning);
        if !self.has_address {
            ui.colored_label(warning, tr!(with_no_address));
        }
        if self.qr.is_none() {
            ui.colored_label(warning, tr!(link_too_long_for_qr_code, n = self.text.len()));
        }
    }
}
