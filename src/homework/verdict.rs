//! Which method the data is, and where and why it leaves the one that was meant.

use super::comparison::Difference;
use super::forms::{self, Fit};
use super::report::{Outcome, Verdict};
use super::slip::Slip;
use super::slips::{SEARCHES, Search};
use super::track::Track;
use super::trial::{Trial, Velocities};
use super::{fitting, solver};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::methods::rule::{Group, SHIPPED};
use crate::methods::{Builtin, Method};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Precision;

fn ids<'a>(lanes: impl IntoIterator<Item = &'a LaneSpec>) -> String {
    lanes.into_iter().map(LaneSpec::id).collect::<Vec<String>>().join(", ")
}

/// `meant`, and then every other method that the data could be.
fn candidates(scenario: &Scenario, meant: &[LaneSpec]) -> Vec<LaneSpec> {
    let shipped = SHIPPED
        .iter()
        .filter(|shipped| matches!(shipped.group, Group::Engine | Group::Method) || shipped.id == "kutta-3");
    let methods = Builtin::ALL
        .iter()
        .map(|&builtin| Method::Builtin(builtin))
        .chain(shipped.filter_map(|shipped| shipped.rule().ok()).map(Method::Rule));
    let mut lanes: Vec<LaneSpec> = Vec::new();
    for lane in meant
        .iter()
        .cloned()
        .chain(methods.map(|method| LaneSpec::plain(method, scenario.precision())))
        .chain(scenario.lanes().to_vec())
    {
        lanes.extend((lane.method.runs_on(scenario.system()) && !lanes.contains(&lane)).then_some(lane));
    }
    lanes
}

struct Judge<'a> {
    track: &'a Track,
    scenario: &'a Scenario,
    meant: &'a [LaneSpec],
    lanes: &'a [LaneSpec],
}

pub(super) fn judge(track: &Track, scenario: &Scenario, meant: &[LaneSpec]) -> Verdict {
    Judge { track, scenario, meant, lanes: &candidates(scenario, meant) }.verdict()
}

impl<'a> Judge<'a> {
    /// The strictest explanations come first, since round-off in single precision explains much.
    fn verdict(&self) -> Verdict {
        let plain = Trial::plain(self.track, self.scenario);
        let single = Trial { precision: Precision::F32, ..plain };
        let one_on: Vec<u64> = plain.steps.iter().map(|step| step + 1).collect();
        let in_precision = |trial: Trial, remark: Option<&'static str>| {
            let after_the_start = || self.by_methods(Trial { steps: &one_on, ..trial }, remark);
            self.by_methods(trial, remark).or_else(|| self.track.is_untimed.then(after_the_start)?)
        };
        let could_be_single = self.track.fits_f32 || self.has_single_times();
        let lenient = if could_be_single { single } else { plain };
        let found = in_precision(plain, None)
            .or_else(|| self.with_single_constants(plain))
            .or_else(|| self.by_solvers(plain))
            .or_else(|| self.exact_solution(plain))
            .or_else(|| self.by_slips(plain))
            .or_else(|| could_be_single.then(|| in_precision(single, Some(tr!(round_off_of_single_precision))))?)
            .or_else(|| could_be_single.then(|| self.by_slips(single))?);
        found.unwrap_or_else(|| {
            let trials = [plain, single].into_iter().take(1 + usize::from(could_be_single));
            let fitted = trials
                .filter(|_| self.track.clock.stray.is_none())
                .find_map(|trial| self.search(trial, fitting::wrong_number));
            self.mismatch(lenient, &[], fitted)
        })
    }

    fn is_meant(&self, lane: &LaneSpec) -> bool {
        // A solver's name alone leaves its tolerance open.
        let is_it = |meant: &LaneSpec| {
            meant == lane
                || (meant.is_adaptive()
                    && lane.is_adaptive()
                    && meant.settings.is_empty()
                    && meant.method == lane.method)
        };
        self.meant.is_empty() || self.meant.iter().any(is_it)
    }

    fn suspects(&self) -> &'a [LaneSpec] {
        if self.meant.is_empty() { self.lanes } else { self.meant }
    }

    /// Whether the times show that dt was a constant in single precision.
    fn has_single_times(&self) -> bool {
        let clock = &self.track.clock;
        let fits = |dt: f64| {
            (0..clock.times.len().min(8)).all(|row| {
                (clock.times[row] - clock.steps[row] as f64 * dt).abs() <= clock.slacks[row] + 1e-14 * clock.times[row]
            })
        };
        fits(forms::in_single_precision(self.scenario.dt())) && !fits(self.scenario.dt())
    }

    /// The verdict, if any method gives the data.
    fn by_methods(&self, trial: Trial, remark: Option<&'static str>) -> Option<Verdict> {
        let on_time = self.lanes.iter().filter(|_| self.track.clock.stray.is_none());
        let mut fits: Vec<Fit> = on_time.filter_map(|lane| forms::fit(trial, lane)).collect();
        // An engine that only repeats a built-in method adds nothing.
        if fits.iter().any(|fit| fit.lane.method.builtin().is_some()) {
            fits.retain(|fit| {
                fit.lane.method.builtin().is_some()
                    || self.meant.contains(fit.lane)
                    || self.scenario.lanes().contains(fit.lane)
            });
        }
        // The form with two positions has so much round-off in single precision that it would fit the other methods too.
        if fits.iter().any(|fit| !fit.is_loose) && fits.iter().all(|fit| fit.is_loose || !forms::is_verlet(fit.lane)) {
            fits.retain(|fit| !fit.is_loose);
        }
        // Without damping, the damping variants are all semi-implicit Euler, which is then the name to give.
        let is_a_variant = |lane: &LaneSpec| {
            matches!(
                lane.method.builtin(),
                Some(Builtin::LinearDamping | Builtin::ReciprocalDamping | Builtin::ExponentialDamping)
            )
        };
        if self.scenario.system().damping == 0.0 {
            fits.retain(|fit| !is_a_variant(fit.lane) || self.meant.contains(fit.lane));
        }
        fits.sort_by_key(|fit| (fit.is_loose, fit.remarks.len()));
        fits.iter_mut().for_each(|fit| fit.remarks.extend(remark));
        self.by_fits(trial, &fits)
    }

    fn with_single_constants(&self, trial: Trial) -> Option<Verdict> {
        // Fewer digits cannot show the difference from single precision throughout, which is tried later.
        let others = (!self.track.fits_f32).then(|| forms::with_single_constants(self.scenario))?;
        let dt = forms::in_single_precision(trial.dt);
        let own = (dt != trial.dt).then_some((Trial { dt, ..trial }, tr!(dt_is_a_single_constant)));
        let others = others
            .iter()
            .flat_map(|scenario| [dt, trial.dt].map(|dt| (Trial { scenario, dt, ..trial }, tr!(constants_are_single))));
        own.into_iter().chain(others).find_map(|(trial, remark)| self.by_methods(trial, Some(remark)))
    }

    fn by_solvers(&self, trial: Trial) -> Option<Verdict> {
        let is_worth_trying = self.track.clock.stray.is_some() || self.suspects().iter().any(LaneSpec::is_adaptive);
        let solvers =
            (is_worth_trying && trial.evidence() > 0).then(|| solver::candidates(self.scenario, self.lanes))?;
        let lane = solvers.iter().take_while(|_| trial.has_time()).find(|lane| solver::gives(trial, lane))?;
        // With a tight tolerance every solver gives the exact solution.
        let is_told_apart = self.meant.iter().any(LaneSpec::is_adaptive) || !trial.is_exact();
        let remark =
            if lane.settings.is_empty() { tr!(solver_at_default_tolerances) } else { tr!(solver_at_these_tolerances) };
        is_told_apart.then(|| {
            self.by_fits(trial, &[Fit { lane, rows: trial.steps.len(), remarks: vec![remark], is_loose: false }])
        })?
    }

    fn by_fits(&self, trial: Trial, fits: &[Fit]) -> Option<Verdict> {
        let (named, others): (Vec<&Fit>, Vec<&Fit>) = fits.iter().partition(|fit| self.is_meant(fit.lane));
        match named.first() {
            Some(_) => Some(self.matching(trial, &named, &others)),
            None if others.is_empty() => None,
            // A solver is meant to give the exact solution, so that it does is no news.
            None if others.iter().all(|fit| fit.lane.is_adaptive())
                && let Some(exact) = self.exact_solution(trial) =>
            {
                Some(exact)
            }
            None => {
                // A slip may turn a simple method into its neighbour, but nobody gets from RK4 to Euler by one.
                let can_tell = trial.evidence() >= 2 && self.track.clock.stray.is_none();
                let slip = can_tell
                    .then(|| self.search(trial, SEARCHES[1].0))
                    .flatten()
                    .filter(|(lane, _)| lane.method.order() <= 2);
                let mut verdict = self.mismatch(trial, &others, slip);
                verdict.is_exact = trial.evidence() >= 2 && trial.is_exact();
                verdict.sentences.extend(verdict.is_exact.then(|| tr!(it_also_fits_the_exact_solution).to_owned()));
                Some(verdict)
            }
        }
    }

    fn matching(&self, trial: Trial, named: &[&Fit], others: &[&Fit]) -> Verdict {
        let Fit { lane, rows, ref remarks, is_loose } = *named[0];
        let lanes = |fits: &[&Fit]| ids(fits.iter().map(|fit| fit.lane));
        let mut sentences =
            vec![tr!(the_data_matches, methods = lanes(named), n = rows, precision = self.track.precision)];
        sentences.extend(remarks.iter().map(|&remark| remark.to_owned()));
        let (reached, steps) = (trial.steps[trial.steps.len() - 1], self.scenario.steps());
        let covered = trial.steps[rows - 1];
        sentences.push(tr!(it_covers_n_steps, n = covered, steps = steps));
        sentences.extend((covered < reached).then(|| tr!(later_rows_say_nothing).to_owned()));
        sentences.extend((!others.is_empty()).then(|| tr!(it_also_matches_methods, methods = lanes(others))));
        let order = named.iter().map(|fit| fit.lane.method.order()).max().unwrap_or(0);
        let rivals = if self.meant.is_empty() { named } else { others };
        let has_a_cruder_rival = rivals.iter().any(|fit| fit.lane.method.order() < order);
        if has_a_cruder_rival {
            sentences.push(tr!(a_lower_order_fits_too).to_owned());
        } else if named.len() + others.len() > 1 {
            sentences.push(tr!(these_methods_cannot_be_told_apart).to_owned());
        }
        let is_exact = self.scenario.system().has_linear_forces && trial.is_exact();
        sentences.extend(is_exact.then(|| tr!(it_also_fits_the_exact_solution).to_owned()));
        sentences.extend(is_loose.then(|| tr!(a_slip_could_hide_in_the_round_off).to_owned()));
        // A loop over `arange(0, end, dt)` stops one step short.
        let outcome = match reached + u64::from(steps >= 10) < steps {
            true => Outcome::Incomplete,
            false if has_a_cruder_rival || is_loose => Outcome::Inconclusive,
            false => Outcome::Match,
        };
        Verdict {
            outcome,
            method: lane.id(),
            lane: Some(lane.id()),
            steps_covered: Some(covered),
            sentences,
            is_exact,
            ..Verdict::default()
        }
    }

    /// The first suspect for which `search` finds a slip.
    fn search(&self, trial: Trial, search: Search) -> Option<(&'a LaneSpec, Slip)> {
        self.suspects().iter().take_while(|_| trial.has_time()).find_map(|lane| Some((lane, search(trial, lane)?)))
    }

    fn exact_solution(&self, trial: Trial) -> Option<Verdict> {
        (trial.evidence() >= 2 && trial.precision == Precision::F64 && trial.is_exact()).then(|| {
            let sentences = vec![self.headline(), tr!(this_is_the_exact_solution).to_owned()];
            Verdict { slip: "exact-solution".to_owned(), sentences, is_exact: true, ..self.mismatch(trial, &[], None) }
        })
    }

    fn by_slips(&self, trial: Trial) -> Option<Verdict> {
        if trial.evidence() < 2 {
            return None;
        }
        let mut searches =
            SEARCHES.into_iter().filter(|(_, needs_the_grid)| !needs_the_grid || self.track.clock.stray.is_none());
        searches.find_map(|(search, _)| self.search(trial, search)).map(|slip| self.mismatch(trial, &[], Some(slip)))
    }

    fn headline(&self) -> String {
        match self.meant {
            [] => tr!(the_data_matches_no_method, precision = self.track.precision),
            meant => tr!(the_data_does_not_match_methods, methods = ids(meant), precision = self.track.precision),
        }
    }

    /// Where a right program of this lane would last the longest before it differs.
    fn difference(trial: Trial, lane: &LaneSpec) -> Option<Difference> {
        let differences = forms::readings(trial, lane)
            .into_iter()
            .map(|(velocities, _)| Trial { velocities, ..trial }.compare(lane).err());
        differences.rev().max_by_key(|difference| difference.map_or(usize::MAX, |difference| difference.row)).flatten()
    }

    /// `instead` is what does match.
    fn mismatch(&self, trial: Trial, instead: &[&Fit], slip: Option<(&LaneSpec, Slip)>) -> Verdict {
        let (track, clock) = (self.track, &self.track.clock);
        let suspects = slip.as_ref().map_or(self.suspects(), |(lane, _)| std::slice::from_ref(*lane));
        // Gaps that differ only by round-off are equal, so the more usual method stays first.
        let rank = |difference: &Option<Difference>| {
            difference.map_or((usize::MAX, 0, 0.0), |it| (it.row, it.channel, -it.size() as f32))
        };
        let runnable = suspects.iter().filter(|lane| lane.method.runs_on(self.scenario.system()));
        let ranked = runnable.map(|lane| (lane, Self::difference(trial, lane)));
        let nearest = ranked.reduce(|best, next| if rank(&next.1) > rank(&best.1) { next } else { best });
        let mut verdict = Verdict {
            outcome: Outcome::Mismatch,
            sentences: vec![self.headline()],
            steps_covered: Some(track.last_step()),
            ..Verdict::default()
        };
        let Some((lane, difference)) = nearest else { return verdict };
        let stray = clock.stray.filter(|&row| difference.is_none_or(|difference| row <= difference.row));
        let time = |row: usize| self.scenario.system().amount(number::ascii(clock.times[row], 9), "s");
        verdict.sentences.extend(match stray {
            Some(row) => Some(tr!(the_first_row_that_differs, line = track.lines[row], t = time(row))),
            None => difference.map(|difference| describe(trial, lane, difference)),
        });
        if let Some(first) = instead.first() {
            verdict.sentences.push(tr!(it_matches_methods_instead, methods = ids(instead.iter().map(|fit| fit.lane))));
            verdict.sentences.extend(first.remarks.iter().map(|&remark| remark.to_owned()));
            verdict.method = first.lane.id();
        }
        if let Some((_, Slip { id, words })) = slip {
            verdict.sentences.push(if self.meant.len() == 1 {
                tr!(likely_slip_named, slip = words)
            } else {
                tr!(likely_slip, method = lane.id(), slip = words)
            });
            verdict.slip = id.to_owned();
            verdict.method = instead.first().map_or(lane, |first| first.lane).id();
        } else if clock.stray.is_none()
            && forms::fit(Trial { velocities: Velocities::Ignored, ..trial }, lane).is_some()
        {
            verdict.sentences.push(tr!(only_the_velocities_differ, method = lane.id()));
        }
        let row = stray.or(difference.map(|difference| difference.row));
        Verdict {
            lane: Some(lane.id()),
            first_bad_step: row.map(|row| trial.steps[row]),
            differs_at: row.map(|row| clock.times[row]),
            ..verdict
        }
    }
}

fn describe(Trial { track, scenario, steps, .. }: Trial, lane: &LaneSpec, difference: Difference) -> String {
    let Difference { row, channel, theirs, ours } = difference;
    // Enough digits to show where the two part.
    let digits = ((ours.abs() / difference.size()).log10() + 3.0).clamp(6.0, 17.0).max(6.0) as usize;
    tr!(
        first_differing_step,
        step = steps[row],
        t = scenario.system().amount(number::ascii(track.clock.times[row], 6), "s"),
        line = track.lines[row],
        name = track.channels[channel].name,
        theirs = number::ascii(theirs, digits),
        method = lane.id(),
        ours = number::ascii(ours, digits)
    )
}
