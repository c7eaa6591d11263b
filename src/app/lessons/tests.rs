//! Lessons and presenter mode, driven as a user drives them.

use std::path::Path;

use egui::{Key, Modifiers, OutputCommand};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;
use crate::document::lesson::{BUILTINS, Exercise, Lesson, Reply};

/// Free fall at 10 m/s² in steps of 1 s: explicit Euler falls 10·(0 + 1 + … + 9) = 450 m.
const LESSON: &str = "# Falling

## Predict: How far?

See [the web](https://example.org/) or [a program](file:///bin/sh).

```toml springlab
scenario = \"free-fall\"
methods = [\"explicit-euler\"]
show = [\"position\"]
```

## Run: Watch

It falls 450<!--= x explicit-euler --> m.

```toml springlab
step = 2
play_to = 4
speed = 100
```

## Exercise: Say it

How far in 10 s?

### Answer

450<!--= x explicit-euler --> m, by adding up.
";

fn falling() -> Window {
    Window::with(Path::new("falling.md"), LESSON)
}

#[test]
fn beats_set_the_bench_and_backspace_returns_to_their_start() {
    let mut window = falling();
    assert_eq!((window.app().session.step(), window.app().session.scenario().dt()), (0, 1.0));
    window.click("Next");
    assert!(window.shows("It falls 450\u{a0}m.") && !window.shows("<!--"));
    assert_eq!((window.app().session.step(), window.app().session.is_playing()), (4, false));
    window.click("Back");
    window.press(Modifiers::NONE, Key::End);
    window.press(Modifiers::NONE, Key::T);
    assert_eq!((window.app().session.step(), window.app().session.view.theory), (10, true));
    window.press(Modifiers::NONE, Key::Backspace);
    assert_eq!((window.app().session.step(), window.app().session.view.theory), (0, false));
    window.press(Modifiers::NONE, Key::PageUp);
    assert!(window.shows("Predict 1/3"));
}

#[test]
fn an_answer_is_checked_and_the_clicker_works_from_its_box() {
    let mut window = falling();
    window.press(Modifiers::NONE, Key::PageDown);
    window.press(Modifiers::NONE, Key::PageDown);
    window.enter("Your answer", "4500");
    assert!(window.shows("Not yet") && !window.shows("by adding up"));
    window.press(Modifiers::NONE, Key::Backspace);
    window.click("Check");
    assert!(window.shows("Right."));
    window.click("Show the worked answer");
    assert!(window.shows("450\u{a0}m, by adding up."));
    window.enter("Your answer", "x");
    assert!(window.0.ctx.text_edit_focused() && !window.shows("Right."));
    window.press(Modifiers::NONE, Key::PageUp);
    assert!(window.shows("Run 2/3"));
}

#[test]
fn a_built_in_lesson_follows_the_language_and_keeps_its_place() {
    let mut window = Window::new();
    window.click("Lessons");
    window.click("1–4  First steps");
    window.0.get_by_label_contains("2. ").click();
    window.settle();
    window.press(Modifiers::NONE, Key::PageDown);
    window.press(Modifiers::NONE, Key::Period);
    let step = window.app().session.step();
    window.click("Switch language");
    assert!(window.shows("运行 2/") && window.shows("显式欧拉法") && !window.shows("Watch the first step"));
    assert_eq!((window.app().session.step(), window.app().session.is_playing()), (step, false));
}

#[test]
fn a_saved_file_reloads_in_place_and_a_broken_one_keeps_the_lesson() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("falling.md");
    std::fs::write(&path, LESSON)?;
    let mut window = Window::with(&path, LESSON);
    window.press(Modifiers::NONE, Key::PageDown);
    let save = |window: &mut Window, text: String| std::fs::write(&path, text).map(|()| window.0.run_steps(25));

    save(&mut window, LESSON.replace("speed = 100", "sped = 100"))?;
    assert!(window.shows("falling.md:20") && window.shows("Run 2/3"));
    save(&mut window, LESSON.replace("## Run", "## First this\n\n## Run").replace("play_to = 4", "play_to = 5"))?;
    assert!(!window.shows("falling.md:") && window.shows("Run 3/4"));
    window.0.step();
    assert_eq!(window.app().session.step(), 5);
    Ok(())
}

#[test]
fn the_stage_does_not_give_an_answer_away_before_it_is_tried() {
    let asked = "## Predict: Which way?\n```springlab\nmethods = ['linear-damping']\ndamping = 25\ndt = 0.1\n```\n";
    let mut window = Window::with(Path::new("asked.md"), asked);
    assert!(window.shows("Which way?") && !window.shows("reverses") && !window.shows("over-damped"));
    window.press(Modifiers::NONE, Key::Period);
    assert!(window.shows("reverses") && window.shows("over-damped"));
}

#[test]
fn only_links_to_the_web_open() {
    let mut window = falling();
    for (link, expected) in [("the web", true), ("a program", false)] {
        window.0.get_by_label(link).click_accesskit();
        window.0.step();
        let commands = &window.0.output().platform_output.commands;
        assert_eq!(commands.iter().any(|command| matches!(command, OutputCommand::OpenUrl(_))), expected, "{link}");
    }
}

#[test]
fn the_view_as_a_beat_reads_back() {
    let mut window = falling();
    window.press(Modifiers::NONE, Key::Period);
    window.click("Lessons");
    window.click("Add this view as a beat");
    assert!(window.shows("step = 1"));
    let Some(super::dialogs::LessonDialog::NewBeat(text)) = window.app().lessons.dialog.take() else {
        panic!("no beat")
    };
    let lesson = Lesson::parse(&text).expect("it is a lesson");
    assert_eq!((&lesson.beats[0].scenario, lesson.beats[0].step), (window.app().session.scenario(), 1));
}

#[test]
fn without_a_lesson_the_clicker_plays_and_resets() {
    let mut window = Window::new();
    window.click("Present");
    assert!(!window.shows("Lessons") && window.shows("step 0"));
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(window.app().session.is_playing());
    window.press(Modifiers::NONE, Key::B);
    assert!(!window.shows("step") && !window.app().session.is_playing());
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(window.shows("step") && !window.app().session.is_playing());
    window.press(Modifiers::NONE, Key::PageUp);
    window.press(Modifiers::NONE, Key::Period);
    assert!(window.shows("step 1"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Lessons"));
}

#[test]
fn a_wide_table_keeps_its_last_column_on_the_slide() {
    let table = "## Engines\n```springlab\nmethods = ['rk4']\n```\n| Engine | Factor | Speed |\n|-|-|-|\n| Box2D 2.4 | the same, but first | 1.308 |\n";
    let mut window = Window::with(Path::new("table.md"), table);
    window.press(Modifiers::NONE, Key::F5);
    let text_ends = 0.36 * 1024.0 - 16.0;
    assert!(window.0.get_by_label_contains("1.308").rect().right() <= text_ends);
}

#[test]
fn a_long_slide_shrinks_to_fit_and_its_answer_is_a_page_of_its_own() {
    let long = "How far does it fall, and why so? ".repeat(40) + "\n\nThe last line.";
    let mut window = Window::with(Path::new("long.md"), &LESSON.replace("How far in 10 s?", &long));
    for key in [Key::F5, Key::PageDown, Key::PageDown] {
        window.press(Modifiers::NONE, key);
    }
    let foot = window.0.get_by_label("step 0").rect().top();
    assert!(window.0.get_by_label("The last line.").rect().bottom() < foot && !window.shows("by adding up"));
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(window.0.get_by_label("450\u{a0}m, by adding up.").rect().bottom() < foot);
}

#[test]
fn answers_of_every_kind_outlast_a_restart_and_are_saved_as_a_page() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1-additions/lesson.md");
    let mut window = Window::with(path, &std::fs::read_to_string(path).unwrap());
    window.0.get_by_role_and_label(egui::Role::Image, "A stone");
    assert!(!window.shows("show of hands"));
    for (choice, verdict) in [("(a) Too far", "Not yet"), ("(b) Too short, at 450 m", "Right.")] {
        window.click(choice);
        window.click("Check");
        assert!(window.shows(verdict), "{choice}");
    }
    window.click("Next");
    window.click("Next");
    window.enter("Your answer", "It lags behind");
    let mut window = Window::restored(window.settings());
    window.click("Next");
    window.click("Save my answers…");
    assert!(window.shows("2 of 3"));
    window.click("Save");
    let folder = tempfile::tempdir().unwrap();
    window.answer_the_file_dialog(&folder.path().join("mine.html"));
    let page = std::fs::read_to_string(folder.path().join("mine.html")).unwrap();
    assert!(["Marked right.", "It lags behind", "Not answered."].iter().all(|words| page.contains(words)));
}

/// A right reply. A number is copied from the worked answer.
fn right_reply(exercise: &Exercise) -> Option<Reply> {
    let choices = exercise.choices().iter().enumerate();
    let chosen = choices.filter(|(_, choice)| choice.is_right).map(|(place, _)| place).collect();
    let reply = Reply { chosen, checked: true, ..Reply::default() };
    let words = exercise.answer.split(|c: char| c.is_whitespace() || "*$,".contains(c));
    words.map(|word| Reply { typed: word.to_owned(), ..reply.clone() }).find(|reply| exercise.is_finished(reply))
}

#[test]
fn exercises_that_are_answered_in_two_windows_finish_the_lesson() {
    let replies = |name| {
        let beats = Lesson::builtin(name, crate::base::i18n::Lang::ENGLISH).unwrap().beats;
        let exercises = beats.iter().enumerate().filter_map(|(index, beat)| Some((index, beat.exercise.as_ref()?)));
        let replies: Option<Vec<_>> =
            exercises.map(|(index, exercise)| Some((index, right_reply(exercise)?))).collect();
        Some((name, replies.filter(|replies| replies.len() > 1)?))
    };
    let (name, replies) = BUILTINS.iter().find_map(|builtin| replies(builtin.name)).unwrap();
    let mut windows = [Window::new(), Window::new()];
    for (count, (index, reply)) in replies.into_iter().enumerate() {
        let app = windows[count % 2].app();
        app.open_link(crate::document::link::Link::parse(&format!("#v=1&lesson={name}&beat={}", index + 1)));
        app.lessons.answers.record(app.lessons.open.as_ref().unwrap(), reply);
        assert!(!app.lessons.answers.has_finished_builtin(name));
    }
    let mut stored = String::new();
    for index in [0, 1, 0] {
        windows[index].store(&mut stored);
    }
    for mut window in windows.into_iter().chain([Window::restored(stored)]) {
        assert!(window.app().lessons.answers.has_finished_builtin(name));
    }
}

#[test]
fn two_clicks_in_one_frame_turn_two_pages() {
    let mut window = falling();
    let key = |pressed| egui::Event::Key {
        key: Key::PageDown,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    window.0.input_mut().events.extend([true, false, true, false].map(key));
    window.settle();
    assert!(window.shows("Exercise 3/3"));
}

#[test]
fn a_presented_prediction_keeps_its_answer_and_notes_and_the_clickers_dot_blanks_the_screen() {
    let mut window = Window::with("a.md", include_str!("../../../tests/stored/format-1-additions/lesson.md"));
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.shows("Too short") && !window.shows("show of hands"));
    window.press(Modifiers::NONE, Key::Period);
    assert!(!window.shows("Too short") && window.step() == 0);
    window.press(Modifiers::NONE, Key::Period);
    window.press(Modifiers::NONE, Key::N);
    assert!(window.shows("show of hands"));
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(window.shows("Reveal 2/4"));
}

#[test]
fn an_answer_has_its_own_picture_which_does_not_carry_over() {
    let mut window = Window::new();
    window.app().open_files(&vec![(
        "own.md".into(),
        include_bytes!("../../../tests/stored/format-1-screen/answer-picture.md").to_vec(),
    )]);
    window.press(Modifiers::NONE, Key::F5);
    let seen = |window: &mut Window, key: Key| {
        window.press(Modifiers::NONE, key);
        (window.app().session.scenario().dt(), window.step())
    };
    assert_eq!(seen(&mut window, Key::PageDown), (0.25, 8));
    assert!(window.shows("must not be negative"));
    assert_eq!(seen(&mut window, Key::PageUp), (0.4, 0));
    assert_eq!(seen(&mut window, Key::PageDown), (0.25, 8));
    assert_eq!(seen(&mut window, Key::PageDown), (0.4, 5));
}
