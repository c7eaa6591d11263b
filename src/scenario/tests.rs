use super::*;
use crate::system::{Action, Vector};

const SPRING: &str = "[oscillator]\nstiffness = 1\n";

fn read(top: &str) -> Scenario {
    Scenario::from_toml(&format!("{top}\n{SPRING}")).unwrap()
}

fn ids(scenario: &Scenario) -> Vec<String> {
    scenario.lanes().iter().map(LaneSpec::id).collect()
}

#[test]
fn every_builtin_loads_under_its_listed_title() {
    for builtin in BUILTINS {
        assert_eq!(Scenario::builtin(builtin.name).unwrap().0.title.as_deref(), Some((builtin.title)()));
    }
}

#[test]
fn steps_are_counted_not_summed() {
    assert_eq!(read("dt = 0.1\nduration = 1").steps(), 10);
    assert_eq!(read("dt = 0.1\nduration = 0.3").steps(), 3);
    assert_eq!(read("dt = 0.1\nduration = 1\n[[event]]\nstep = 5\ndt = 0.05").steps(), 15);
}

#[test]
fn a_file_as_typed_equals_the_clean_one() {
    let clean = "dt = \"1/60\"\nquadratic_drag = 1\nmethods = [\"explicit-euler\", \"semi-implicit-euler\"]\n[oscillator]\nomega = \"2*pi\"\nx0 = -1.5";
    let typed = "\u{feff}DT ＝ \"１／６０\"\r\nQuadratic-Drag = １\r\nMethods = [\"Euler\"， \"symplectic_euler\"]\r\n[Oscillator]\r\nOMEGA = \"2π\" # 注释，不变\r\nX0 = −1.5";
    let clean = Scenario::from_toml(clean).unwrap();
    let typed = Scenario::from_toml(typed).unwrap();
    assert_eq!(
        (clean.dt(), clean.system().as_particles().unwrap(), clean.lanes()),
        (typed.dt(), typed.system().as_particles().unwrap(), typed.lanes())
    );
    assert!(typed.to_toml().contains("# 注释，不变"));
}

#[test]
fn each_fault_names_its_line_and_its_fix() {
    for (top, line, words) in [
        ("dt = 0.1\ndampng = 1", 2, "did you mean `damping`"),
        ("dt = 0.1\nk = 1", 2, "`stiffness` (N/m) or `damping`"),
        ("dt = 0,05", 1, "dt = 0.05"),
        ("dt = 0.1\ntitle = My own", 2, "title = \"My own\""),
        ("dt = 0.1\ntitle = “Mine”", 2, "straight quotes"),
        ("dt = 0", 1, "`dt` must be positive"),
        ("dt = nan", 1, "finite"),
        ("dt = 0.1\ndamping = -1", 2, "zero or positive"),
        ("dt = 0.1\nDT = 0.2", 2, "twice"),
        ("dt = 0.1\nduration = 1\nsteps = 3", 3, "not both"),
        ("dt = 0.1\ngravity = [0, 1]", 2, "one-dimensional"),
        ("dt = 0.1\nmethods = [\"rk4\",\n \"verlt\"]", 3, "did you mean `verlet`"),
        ("dt = 0.1\nmethods = []", 2, "at least one"),
        ("dt = 1e-20", 1, "too many steps"),
        ("format = 2\nnew_key = 1", 1, "newer format"),
        ("dt = 0.1\n[[event]]\nstep = 1", 2, "does nothing"),
        ("dt = 0.1\n[[event]]\nstep = 1\nset = { oscillator.x0 = 2 }", 4, "cannot change during a run"),
        ("dt = 0.1\n[walls]\nmin = 0\nmax = 1\nduration = 2", 5, "above the first [heading]"),
    ] {
        let error = Scenario::from_toml(&format!("{top}\n{SPRING}")).unwrap_err();
        assert!(error.to_string().contains(words), "{top}: {error}");
        assert_eq!(error.line(), Some(line), "{top}: {error}");
    }
}

#[test]
fn a_huge_cloth_is_refused_before_it_is_built() {
    let error = Scenario::from_toml("dt = 1\n[cloth]\ncolumns = 200000\nrows = 200000\nstiffness = 1").unwrap_err();
    assert!(error.to_string().contains("too many particles"), "{error}");
}

#[test]
fn a_cloth_has_structural_shear_and_bend_springs() {
    let cloth = Scenario::from_toml("dt = 1\n[cloth]\ncolumns = 4\nrows = 3\nstiffness = 1").unwrap();
    assert_eq!(cloth.system().as_particles().unwrap().springs.len(), (3 * 3 + 4 * 2) + 2 * (3 * 2) + (2 * 3 + 4));
    assert_eq!(cloth.system().as_particles().unwrap().particles.iter().filter(|particle| particle.pinned).count(), 2);
}

#[test]
fn an_edit_keeps_comments_and_replaces_a_rival_key() {
    let before = Scenario::from_toml("# mine\ndt = 0.1 # coarse\nduration = 1\n[oscillator]\nomega = 2").unwrap();
    let after =
        before.with("dt", "1/20").unwrap().with("steps", "7").unwrap().with("oscillator.stiffness", "9").unwrap();
    assert_eq!(after.to_toml(), "# mine\ndt = \"1/20\" # coarse\nsteps = 7\n[oscillator]\nstiffness = 9\n");
}

#[test]
fn lists_are_set_by_name_or_number() {
    let before = Scenario::builtin("elastic-pendulum").unwrap();
    let after = before.with("particle.bob.mass", "2").unwrap().with("spring.1.stiffness", "5").unwrap();
    let after = after.with("gravity", "[0, −1/2]").unwrap();
    let model = after.system().as_particles().unwrap();
    assert_eq!((model.particles[1].mass, model.springs[0].stiffness), (2.0, 5.0));
    assert_eq!(model.gravity(), Vector::new(0.0, -0.5, 0.0));
    assert!(before.with("particle.nobody.mass", "2").is_err());
}

#[test]
fn a_new_dt_keeps_the_problem() {
    let before = read("dt = 0.1\nsteps = 15\n[[event]]\nstep = 5\ndt = 0.05\n[[event]]\nstep = 9\nimpulse = 1");
    let after = before.with_dt(0.025).unwrap();
    let events = after.schedule().events();
    assert_eq!((after.steps(), events[0].step, events[1].step), (60, 20, 36));
    assert_eq!(events[0].action, Action::Dt(0.0125));
}

#[test]
fn tracking_another_particle_leaves_the_drive_where_it_was() {
    let before = Scenario::builtin("two-masses").unwrap().edit(|edit| {
        edit.set("drive.force", 1)?;
        edit.set("drive.omega", 2)
    });
    let after = before.unwrap().with("track", "heavy").unwrap();
    assert_eq!(
        (
            after.system().as_particles().unwrap().track,
            after.system().as_particles().unwrap().forces.drive.unwrap().particle
        ),
        (1, 0)
    );
}

#[test]
fn a_change_from_here_replaces_itself_and_builds_on_earlier_ones() {
    let scenario = read("dt = 0.1").edit(|edit| {
        edit.set_from(8, "oscillator.mass", 2.into());
        edit.set_from(4, "damping", 1.into());
        edit.set_from(4, "damping", 3.into());
        Ok(())
    });
    let scenario = scenario.unwrap();
    let at =
        |step| (scenario.system_at(step).damping, scenario.system_at(step).as_particles().unwrap().particles[0].mass);
    assert_eq!((at(3), at(4), at(8)), ((0.0, 1.0), (3.0, 1.0), (3.0, 2.0)));
    assert_eq!(scenario.schedule().events().len(), 2);
}

#[test]
fn equal_cost_gives_every_lane_the_same_evaluations() {
    let scenario =
        read("dt = 0.1\nequal_cost = true\nmethods = [\"euler\", \"verlet@F32\", \"heun\", \"rk4\", \"yoshida4\"]");
    assert_eq!(ids(&scenario), ["explicit-euler@x12", "verlet@f32@x12", "heun@x6", "rk4@x3", "yoshida4@x4"]);
}

#[test]
fn a_cloth_is_weighed_before_it_is_built() {
    // 4×3 has 17 structural, 12 shear and 10 bend springs. 2×2 has 4, 2 and none.
    for (keys, particles, springs) in [
        ("columns = 4\nrows = 3", 12, 39),
        ("columns = 4\nrows = 3\nshear_stiffness = 0", 12, 27),
        ("columns = 4\nrows = 3\nbend_stiffness = 0", 12, 29),
        ("columns = 2\nrows = 2", 4, 6),
    ] {
        let text = format!("dt = 0.1\n[cloth]\nstiffness = 1\n{keys}");
        let table: toml_edit::DocumentMut = text.parse().unwrap();
        let root = section::Section::new(table.as_table(), (&text, None), read::KEYS).unwrap();
        let load = shorthands::cloth_load(&root).unwrap();
        assert_eq!((load.particles, load.size), (particles, particles + springs), "{keys}");
        assert_eq!(load, lane_list::Load::of(Scenario::from_toml(&text).unwrap().system()), "{keys}");
    }
    // Only building it would find the fault in `plane`.
    let text = "dt = 1\nmethods = [\"rk4@x99\"]\n[cloth]\nstiffness = 1\ncolumns = 500\nrows = 500\nplane = \"no\"";
    assert!(Scenario::from_toml(text).unwrap_err().to_string().contains("in one step"));
}

#[test]
fn a_trial_equals_only_the_same_trial() {
    let scenario = read("dt = 0.1\nduration = 1");
    let trial = |dt, span, lanes: usize| scenario.trial(dt, span, scenario.lanes()[..lanes].to_vec());
    assert_eq!(trial(0.05, 1.0, 2), trial(0.05, 1.0, 2));
    assert_eq!(trial(0.1, 1.0, 5), scenario);
    for other in [trial(0.05, 0.5, 5), trial(0.1, 0.5, 5), trial(0.1, 1.0, 4)] {
        assert_ne!(other, scenario);
    }
}

#[test]
fn an_oscillator_takes_its_damping_as_a_dashpot_or_a_ratio() {
    let start = Scenario::from_toml("dt = 0.1\ndamping = 9\noscillator = { stiffness = 50, mass = 2 }").unwrap();
    let by_ratio = start.with("oscillator.damping_ratio", "0.1").unwrap();
    let by_dashpot = by_ratio.with("oscillator.dashpot", "6").unwrap();
    let rates =
        [&by_ratio, &by_dashpot, &by_dashpot.with("damping", "4").unwrap()].map(|scenario| scenario.system().damping);
    assert_eq!(rates, [1.0, 3.0, 4.0]);
    for twice in
        ["damping = 1\noscillator = { omega = 1, dashpot = 1 }", "oscillator = { omega = 0, damping_ratio = 1 }"]
    {
        assert!(Scenario::from_toml(&format!("dt = 1\n{twice}")).is_err(), "{twice}");
    }
}
