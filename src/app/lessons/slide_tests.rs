//! Slides as a class sees them.

use egui::{Key, Modifiers, Rect};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;

const SLIDES: &str = include_str!("../../../tests/stored/format-1-screen/slides.md");

fn place(window: &Window, words: &str) -> Rect {
    window.0.get_by_label_contains(words).rect()
}

#[test]
fn a_conclusion_waits_for_the_run_and_the_clicker_does_not_skip_it() {
    for (is_presenting, steady) in [(true, "Watch the gap"), (false, "Speaker notes")] {
        let mut window = Window::with("slides.md", &SLIDES.replace("speed = 2", "speed = 0.01"));
        if is_presenting {
            window.press(Modifiers::NONE, Key::F5);
        }
        window.press(Modifiers::NONE, Key::PageDown);
        assert!(window.shows("Watch the gap") && !window.shows("reaches only"));
        let before = place(&window, steady);
        window.press(Modifiers::NONE, Key::PageDown);
        assert!(window.shows("Run 2/5") && window.shows("reaches only") && !window.shows("Each step loses"));
        assert_eq!((window.step(), place(&window, steady)), (10, before));
        if is_presenting {
            window.press(Modifiers::NONE, Key::N);
        } else {
            window.0.query_all_by_label("More").last().unwrap().click();
            window.settle();
        }
        assert!(window.shows("Each step loses"));
        window.press(Modifiers::NONE, Key::PageDown);
        assert!(window.shows("Decay has the same fault") && !window.shows("halves the value"));
    }
}

#[test]
fn type_keeps_its_size_from_beat_to_beat_inside_a_margin() {
    let long = "Words that fill the slide right up. ".repeat(7);
    let text = format!("## One\nShort.\n## Two\nShort.\n\n{long}\n\nThe end.\n## Remember: Three\nShort.");
    for size in [[1024.0, 768.0], [1280.0, 720.0], [1920.0, 1080.0]] {
        let mut window = Window::with("a.md", &text);
        window.0.set_size(size.into());
        window.press(Modifiers::NONE, Key::F5);
        let first = place(&window, "Short.");
        assert!(first.left() >= 24.0 && first.height() >= size[1] / 36.0, "{first:?}");
        window.press(Modifiers::NONE, Key::PageDown);
        assert!(place(&window, "The end.").bottom() < 0.45 * size[1] || place(&window, "fill").right() < size[0] / 3.0);
        for _ in 0..2 {
            assert!((place(&window, "Short.").height() - first.height()).abs() < 0.5);
            window.press(Modifiers::NONE, Key::PageDown);
        }
    }
}
