use egui::{Event, Key, Modifiers, OutputCommand};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;

/// Presses a button, and gives what it copied.
fn copied_by(window: &mut Window, label: &str) -> String {
    window.0.get_by_label(label).click();
    window.0.step();
    let text = window.0.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    window.settle();
    text.unwrap()
}

fn pasted(link: &str) -> Window {
    let mut window = Window::new();
    window.0.event(Event::Paste(link.to_owned()));
    window.settle();
    window
}

#[test]
fn a_shared_link_opens_in_another_window_at_the_same_step() {
    let mut window = Window::new();
    window.click("More settings");
    window.enter("x₀, typed", "2");
    window.click("Step forward");
    window.click("Inspect");
    let link = copied_by(&mut window, "Share");
    assert!(window.shows("QR code") && window.shows("With no address"));

    let mut other = pasted(&link);
    assert!((other.x(3) - 2.0 * 0.802_607_911_978).abs() < 1e-11 && other.app().session.inspecting);
    let mut cut = pasted(&link[..link.len() - 40]);
    assert!(cut.shows("cut short") && cut.x(0) == 1.0);
}

#[test]
fn a_beat_is_shared_at_the_lecturers_address_and_can_be_embedded() {
    let mut window = pasted("#v=1&beat=2&lesson=09-verlet");
    window.press(Modifiers::NONE, Key::L);
    window.enter("Where the web app is hosted", "example.edu/lab/");
    assert_eq!(copied_by(&mut window, "Copy link"), "https://example.edu/lab/#v=1&beat=2&lesson=09-verlet");
    window.click("Embed in a course page, without panels");
    let html = copied_by(&mut window, "Copy HTML");
    assert!(html.starts_with(r#"<iframe src="https://example.edu/lab/#v=1&amp;embed&amp;beat=2&amp;"#), "{html}");
}

#[test]
fn a_link_too_long_for_a_qr_code_is_still_given() {
    let noise: String = (0..1500u64).map(|n| format!("{:x}", n.pow(5) % 65521)).collect();
    let mut window = Window::with("long.toml", &format!("# {noise}\ndt = 0.1\n[oscillator]\nomega = 1"));
    assert!(copied_by(&mut window, "Share").len() > 2953 && window.shows("too long for a QR code"));
}

#[test]
fn a_lone_word_is_not_taken_for_an_address() {
    for typed in ["moodle", "moodle/course.html", "Moodle.", "my course"] {
        assert!(super::hosted_at(typed).is_err(), "{typed}");
    }
    for typed in ["moodle.example.edu", "ｅｘａｍｐｌｅ．ｅｄｕ", "http://moodle", "lab:8000", "localhost/lab"]
    {
        assert!(super::hosted_at(typed).is_ok(), "{typed}");
    }
    let mut window = Window::new();
    window.click("Share");
    window.enter("Where the web app is hosted", "moodle");
    assert!(window.shows("`moodle` is not") && !window.shows("Copy link"));
}
