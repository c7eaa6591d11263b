//! Steps of one mass on a linear spring. The loop is compiled once for each built-in method, with the state in registers.
//! A method that is read from text runs in the same loop as a flat program.

use super::lane_state::LaneState;
use super::marks::{Marks, Sample};
use super::stepping::Batch;
use super::{Setup, Stop};
use crate::formula::Real;
use crate::methods::Method;
use crate::methods::stepper::{CompiledSingle, Driver, Single, Step, Trace, traced};
use crate::scenario::LaneSpec;
use crate::system::Oscillator;

pub(super) fn run<R: Real>(
    lane: &mut LaneState,
    system: Oscillator,
    setup: &Setup,
    spec: &LaneSpec,
    programs: &mut Vec<CompiledSingle<R>>,
    batch: Batch,
) -> Result<(), Stop> {
    let followed = setup.scenario.system().coordinates[0].entry;
    spec.method.drive(Loop { lane, system, spec, batch, followed, programs })
}

/// Takes one step, and records it.
pub(super) fn trace<R: Real>(lane: &mut LaneState, system: Oscillator, spec: &LaneSpec, t: f64, dt: f64) -> Trace {
    let at = system.particle;
    let mut single = Single::<R>::new(&system, lane.state.x[at], lane.state.v[at], dt);
    single.load(&lane.memory);
    single.t = R::of(t);
    let ((x, v), trace) = traced(&spec.method, &mut single, at, &[]);
    lane.state.x[at] = x.0.wide();
    lane.state.v[at] = v.0.wide();
    trace
}

struct Loop<'a, 'b, R> {
    lane: &'a mut LaneState,
    system: Oscillator,
    spec: &'a LaneSpec,
    batch: Batch<'b>,
    /// The particle that plots follow, which may be an anchor.
    followed: usize,
    /// A method with memory has one for its start and one for later.
    programs: &'a mut Vec<CompiledSingle<R>>,
}

impl<R: Real> Driver for Loop<'_, '_, R> {
    type Output = Result<(), Stop>;

    // In one function with all the other methods' loops, the compiler gives up on keeping numbers in registers.
    #[inline(never)]
    fn drive<M: Step>(self, method: &M) -> Result<(), Stop> {
        let system = self.system;
        // With no drive and no dashpot the loop calls nothing, so no number has to leave its register. In the browser
        // a second copy of each loop is not worth its download.
        match system.without_rare_forces().filter(|_| cfg!(not(target_arch = "wasm32"))) {
            Some(plain) => self.take_steps(
                &plain,
                #[inline(always)]
                |_, single, t| single.advance(method, t),
            ),
            None => self.take_steps(
                &system,
                #[inline(always)]
                |_, single, t| single.advance(method, t),
            ),
        }
    }

    fn drive_written(self, method: &Method) -> Result<(), Stop> {
        let (system, dt) = (self.system, self.spec.own_dt(self.batch.stretch.dt));
        self.programs.retain(|program| program.is_for(&system, dt));
        let needs_numbers = method.and_its_starter().filter_map(Method::tableau).any(|tableau| tableau.is_implicit());
        self.take_steps(&system, |programs, single, t| {
            if needs_numbers {
                return single.advance(method, t);
            }
            let index = programs.iter().position(|program| program.starts_with(single.kept)).unwrap_or_else(|| {
                programs.push(CompiledSingle::new(method, single));
                programs.len() - 1
            });
            programs[index].advance(single, t);
        })
    }
}

impl<R: Real> Loop<'_, '_, R> {
    #[inline(always)]
    fn take_steps(
        self,
        system: &Oscillator,
        advance: impl Fn(&mut Vec<CompiledSingle<R>>, &mut Single<R>, f64),
    ) -> Result<(), Stop> {
        let Self { lane, spec, batch: Batch { stretch, steps, parts, mut marks }, followed, programs, .. } = self;
        let at = system.particle;
        let mut single = Single::<R>::new(system, lane.state.x[at], lane.state.v[at], spec.own_dt(stretch.dt));
        single.load(&lane.memory);
        let mut ends = Ends { x: [0.0; BLOCK], v: [0.0; BLOCK], evaluations: [0; BLOCK] };
        for first in steps.clone().step_by(BLOCK) {
            let count = (steps.end - first).min(BLOCK as u64) as usize;
            for index in 0..count {
                for t in spec.own_steps(stretch, first + index as u64, parts.clone()) {
                    advance(programs, &mut single, t);
                    // This changes no number. It keeps the compiler from packing x and v into one register, where the
                    // shuffles between them make a step half as slow again.
                    if !single.x.wide().is_finite() {
                        single.x = std::hint::black_box(single.x);
                    }
                }
                ends.x[index] = single.x.wide();
                ends.v[index] = single.v.wide();
                ends.evaluations[index] = single.evaluations;
            }
            let finite = ends.record(count, &self.system, lane, followed, marks.as_deref_mut());
            if finite < count {
                return Err(Stop::Diverged(first + finite as u64 + 1));
            }
        }
        lane.state.x[at] = single.x.wide();
        lane.state.v[at] = single.v.wide();
        lane.survey = None;
        lane.evaluations += single.evaluations;
        single.store(&mut lane.memory);
        Ok(())
    }
}

/// Steps are taken in blocks, and each block is written down afterwards. Doing both in one loop needs more registers than
/// a processor has. A block is short enough that the processor writes one down while it starts on the next.
const BLOCK: usize = 4;

/// How each step of a block has ended.
struct Ends {
    x: [f64; BLOCK],
    v: [f64; BLOCK],
    /// Since the start of the batch.
    evaluations: [u64; BLOCK],
}

impl Ends {
    /// Adds the first `count` steps to `marks`, up to the first whose energy is not finite. Gives how many that is.
    #[inline(never)]
    fn record(
        &self,
        count: usize,
        system: &Oscillator,
        lane: &LaneState,
        followed: usize,
        mut marks: Option<&mut Marks>,
    ) -> usize {
        for index in 0..count.min(BLOCK) {
            let mut reading = system.reading(self.x[index], self.v[index]);
            if !reading.energy.is_finite() {
                return index;
            }
            let Some(marks) = &mut marks else { continue };
            if followed != system.particle {
                (reading.x.x, reading.v.x) = (lane.state.x[followed], 0.0);
            }
            let evaluations = lane.evaluations + self.evaluations[index];
            marks.samples.push(Sample { reading, ledger: lane.ledger, evaluations });
        }
        count
    }
}
