//! `springlab plot`.

use crate::Desk;

#[test]
fn a_figure_repeats_byte_for_byte_and_reopens_as_its_experiment() {
    let desk = Desk::new();
    let experiment = "hanging --set damping=1.5 --steps 40 --methods verlet,heun";
    for extension in ["svg", "pdf", "png"] {
        desk.ok(&format!(
            "plot {experiment} --kind energy --size 400x300 --title a<b&5%_$]]> --caption --out a.{extension}"
        ));
        desk.ok(&format!("plot a.{extension} --out b.{extension}"));
        assert!(desk.read(&format!("a.{extension}")) == desk.read(&format!("b.{extension}")), "{extension}");
        assert_eq!(
            desk.ok(&format!("run a.{extension} --format csv")),
            desk.ok(&format!("run {experiment} --format csv"))
        );
    }
}

#[test]
fn the_size_is_the_one_asked_for_with_axes_and_a_legend() {
    let desk = Desk::new();
    desk.ok("plot oscillator --kind position --size 1600x1000 --out a.svg");
    let svg = String::from_utf8(desk.read("a.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.root_element().attribute("viewBox"), Some("0 0 1600 1000"));
    let words: String = document.descendants().filter_map(|node| node.attribute("aria-label")).collect();
    assert!(["time t (s)", "position x (m)", "RK4", "analytic"].iter().all(|label| words.contains(label)));
}

#[test]
fn all_writes_every_kind_with_its_numbers() {
    let desk = Desk::new();
    desk.ok("plot free-fall --methods euler --all svg --out figures");
    for name in
        ["lanes.svg", "scene.svg", "drift.csv", "convergence.svg", "stability.csv", "steps.csv", "scenario.toml"]
    {
        assert!(!desk.read(&format!("figures/{name}")).is_empty());
    }
    assert!(!desk.path("figures/energy-ratio.svg").exists(), "free fall has no equilibrium");
}

#[test]
fn a_gif_has_a_frame_for_each_step() {
    let desk = Desk::new();
    desk.ok("plot oscillator --steps 4 --methods rk4 --size 240x240 --out a.gif");
    let frames = gif::DecodeOptions::new().read_info(std::io::Cursor::new(desk.read("a.gif"))).unwrap().into_iter();
    assert_eq!(frames.count(), 5);
}

#[test]
fn refusals_leave_an_existing_file_alone() {
    let desk = Desk::new();
    desk.write("a.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    desk.refuses("run a.svg", "a.svg: ");
    desk.refuses("plot free-fall --kind energy-ratio --out a.svg", "equilibrium");
    desk.refuses("plot oscillator --kind drfit --out a.svg", "did you mean `drift`");
    desk.refuses("plot oscillator --step 31 --out a.svg", "ends at step 30");
    desk.refuses("plot oscillator --y-range 2:1 --out a.svg", "--y-range");
    desk.refuses("plot oscillator --out a.jpg", "svg, pdf");
    desk.refuses("plot oscillator --steps 1e11 --size 16000x16000 --out a.png", "limit");
    assert_eq!(desk.read("a.svg").len(), 41);
    assert_eq!(desk.run("plot oscillator --out no/folder/a.svg").code, 1);
}
