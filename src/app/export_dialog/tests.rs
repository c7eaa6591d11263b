//! The export dialog, driven as a user drives it.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;
use crate::document::Experiment;
use crate::figure::Figure;
use crate::plots::PlotKind;

fn previewed(window: &mut Window) -> Figure {
    while window.app().export.preview.pending.is_some() {
        window.settle();
    }
    window.app().export.preview.made.as_ref().unwrap().figure.clone()
}

#[test]
fn it_shows_the_command_for_what_is_on_screen() {
    let mut window = Window::new();
    window.enter("damping, typed", "3");
    window.app().session.view.time = Some([0.0, 1.5]);
    window.click("Export…");
    window.click("SVG");
    let command = "plot oscillator --set damping=3 --rows 'position,energy-ratio' --x-range time=0:1.5 --out oscillator-lanes.svg";
    assert!(window.shows(command));
}

#[test]
fn the_file_has_its_own_type_and_no_read_outs_unless_it_is_as_on_screen() {
    let mut window = Window::new();
    window.app().session.view.words.font = Some(crate::plots::Font::Serif);
    window.click("Export…");
    let figure = previewed(&mut window);
    assert!(figure.typography.is_serif && figure.columns[0].readout.is_none());
    window.0.get(egui_kittest::kittest::By::new().role(egui::Role::ComboBox).label("Plot")).click();
    window.settle();
    window.click("As on screen");
    assert!(previewed(&mut window).columns[0].readout.is_some());
    let session = &window.app().session;
    assert!(!crate::plots::figure(session.runs(), &session.view, &mut Default::default()).typography.is_serif);
}

#[test]
fn equations_without_an_energy_list_their_error_once() {
    let mut window = Window::with("a.toml", "dt = 0.1\nsteps = 9\nequations = \"y' = -y; y(0) = 1\"");
    window.click("Export…");
    window.0.get(egui_kittest::kittest::By::new().role(egui::Role::ComboBox).label("Plot")).click();
    window.settle();
    assert_eq!(window.0.query_all_by_label("Error").count(), 1);
}

#[test]
fn a_range_that_is_typed_without_enter_is_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new();
    window.click("Export…");
    window.click("SVG");
    window.click("Axes");
    window.0.run_steps(10);
    let range = || egui_kittest::kittest::by().role(egui::Role::TextInput).label("Time");
    window.0.get(range()).focus();
    window.settle();
    window.0.get(range()).type_text("1:2");
    window.settle();
    window.click("Save SVG…");
    let path = folder.path().join("a.svg");
    window.answer_the_file_dialog(&path);
    assert_eq!(Experiment::open(&path).unwrap().settings.unwrap().view.time, Some([1.0, 2.0]));
}

#[test]
fn a_students_data_is_drawn_and_the_curves_stop_at_the_cursor() {
    let mut window = Window::with("mine.csv", "t,x\n0,1\n0.1,1\n0.2,0.605216\n0.3,-0.105396\n");
    window.app().viewed_mut().seek(2);
    window.click("Export…");
    window.click("Stop at the cursor, step 2");
    let figure = previewed(&mut window);
    let lengths = |label: &str| {
        let series = figure.columns[0].panels[0].series().filter(|series| series.label.starts_with(label));
        series.map(|series| series.shown_points().len()).collect::<Vec<usize>>()
    };
    assert_eq!((lengths("your data"), lengths("Explicit Euler")), (vec![4], vec![3]));
}

#[test]
fn a_click_places_a_note_that_travels_with_the_title_in_a_link() {
    let mut window = Window::new();
    window.app().session.view.kind = PlotKind::Position;
    window.0.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    window.click("Export…");
    window.0.get(egui_kittest::kittest::by().role(egui::Role::TextInput).label("Title")).focus();
    window.settle();
    window.0.event(egui::Event::Text("에너지".to_owned()));
    window.click("Notes");
    window.0.run_steps(10);
    window.click("Add a note");
    window.click("Preview");
    window.0.event(egui::Event::Text("here".to_owned()));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("No bundled font has 너 에 지"));
    let settings = window.app().session.figure_settings();
    let note = &settings.view.words.notes[0];
    assert_eq!((note.text.as_str(), settings.title.as_str()), ("here", "에너지"));
    assert!((1.0..2.0).contains(&note.at[0]), "the middle of 3 s: {note}");
}
