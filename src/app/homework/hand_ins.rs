//! Students' files as a step of undo and the settings hold them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::app::files::{Instructions, Marking, PackedFile};
use crate::app::session::{Bench, Session};
use crate::plots::View;

/// A file of up to so many bytes comes back after a restart.
const MOST_REMEMBERED: u64 = 300 << 10;

/// The files that are open and what the user has said of them, without the marks.
#[derive(Clone)]
pub(crate) struct HandIns {
    pub(super) files: Rc<[PackedFile]>,
    pub(super) has_a_roster: bool,
    pub(super) instructions: Instructions,
    pub(super) row: Option<usize>,
    pub(super) outlook: Option<Outlook>,
}

/// How the student's run is being looked at. The settings store it, so its keys are a format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outlook {
    /// With the cursor.
    view: View,
    speed: f64,
    inspect: bool,
}

impl Outlook {
    pub(super) fn on(run: &Session) -> Self {
        let Bench { figure, speed, inspecting, .. } = run.bench();
        Self { view: figure.view, speed, inspect: inspecting }
    }

    pub(super) fn give_to(self, run: &mut Session) {
        let mut bench = run.bench();
        (bench.figure.view, bench.inspecting) = (self.view, self.inspect);
        run.set_bench(bench.at_speed(Some(self.speed)));
    }
}

impl HandIns {
    pub(super) fn new(files: Vec<PackedFile>, has_a_roster: bool, instructions: Instructions) -> Self {
        let all = Self { files: files.into(), has_a_roster, instructions, row: None, outlook: None };
        Self { row: all.is_one_file().then_some(0), ..all }
    }

    pub(super) fn is_one_file(&self) -> bool {
        matches!(&self.files[..], [file] if !self.has_a_roster && !file.0.to_lowercase().ends_with(".zip"))
    }

    pub(in crate::app) fn has_the_files_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.files, &other.files)
    }

    pub(in crate::app) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size() as u64).sum()
    }

    /// A class is not stored, since the marks of others should not stay behind in a browser.
    pub(in crate::app) fn to_stored(&self) -> Value {
        if !self.is_one_file() || self.bytes() > MOST_REMEMBERED {
            return Value::Null;
        }
        let marking =
            Marking { instructions: self.instructions.clone(), files: self.files.to_vec(), ..Marking::default() };
        let mut stored = json!(marking);
        stored["outlook"] = json!(self.outlook);
        stored
    }

    pub(in crate::app) fn from_stored(stored: &Value) -> Option<Self> {
        let marking: Marking = serde_json::from_value(stored.clone()).ok()?;
        let outlook = Outlook::deserialize(&stored["outlook"]).ok();
        Some(Self { outlook, ..Self::new(marking.files, false, marking.instructions) })
    }
}
