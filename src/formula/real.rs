//! The two kinds of number that formulas and steps are worked out in.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// `f32` or `f64`. State rests in `f64` arrays between steps, which hold either exactly.
pub(crate) trait Real:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + std::fmt::Debug
    + Send
    + Sync
    + 'static
{
    const ZERO: Self;
    const ONE: Self;
    const EPSILON: f64;

    fn of(value: f64) -> Self;
    fn wide(self) -> f64;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn exp(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn tan(self) -> Self;
    fn asin(self) -> Self;
    fn acos(self) -> Self;
    fn atan(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;
    fn tanh(self) -> Self;
    fn ln(self) -> Self;
    fn log10(self) -> Self;
    fn floor(self) -> Self;
    fn atan2(self, other: Self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn powf(self, exponent: Self) -> Self;
    /// Moves resting state into a working buffer. `resting` is left with unspecified contents.
    fn load(resting: &mut Vec<f64>, working: &mut Vec<Self>);
    /// The reverse of [`Real::load`].
    fn store(working: &mut Vec<Self>, resting: &mut Vec<f64>);
}

macro_rules! forward {
    ($real:ty) => {
        forward!($real: sqrt(), abs(), exp(), ln(), log10(), floor(), powf(exponent), atan2(other), hypot(other),
            sin(), cos(), tan(), asin(), acos(), atan(), sinh(), cosh(), tanh());
    };
    ($real:ty: $($name:ident($($argument:ident)?)),*) => {
        const ZERO: Self = 0.0;
        const ONE: Self = 1.0;
        const EPSILON: f64 = <$real>::EPSILON as f64;

        #[inline(always)]
        fn of(value: f64) -> Self {
            value as $real
        }

        #[inline(always)]
        fn wide(self) -> f64 {
            self as f64
        }

        $(#[inline(always)]
        fn $name(self $(, $argument: Self)?) -> Self {
            <$real>::$name(self $(, $argument)?)
        })*
    };
}

impl Real for f64 {
    forward!(f64);

    fn load(resting: &mut Vec<f64>, working: &mut Vec<f64>) {
        std::mem::swap(resting, working);
    }

    fn store(working: &mut Vec<f64>, resting: &mut Vec<f64>) {
        std::mem::swap(resting, working);
    }
}

impl Real for f32 {
    forward!(f32);

    fn load(resting: &mut Vec<f64>, working: &mut Vec<f32>) {
        working.clear();
        working.extend(resting.iter().map(|&value| value as f32));
    }

    fn store(working: &mut Vec<f32>, resting: &mut Vec<f64>) {
        resting.clear();
        resting.extend(working.iter().map(|&value| f64::from(value)));
    }
}
