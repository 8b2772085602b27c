//! Exact arithmetic on decimals of different scales. `None` is an overflow or a division by zero.

use arrow_buffer::i256;
use partlab_columns::decimal::{divide, rescale};

/// The scales of two operands and of their result, which is rounded half away from zero.
#[derive(Clone, Copy)]
pub struct Scales {
    pub left: i32,
    pub right: i32,
    pub result: i32,
}

impl Scales {
    fn finer(self) -> i32 {
        self.left.max(self.right)
    }

    /// Both operands at the finer scale, where 38 digits may not be enough.
    fn align(self, a: i128, b: i128) -> (i256, i256) {
        let widen =
            |value, scale: i32| i256::from_i128(value) * i256::from_i128(10i128.pow(scale.abs_diff(self.finer())));
        (widen(a, self.left), widen(b, self.right))
    }

    pub fn add(self, a: i128, b: i128) -> Option<i128> {
        let finer = self.finer();
        let narrow = || rescale(a, self.left, finer)?.checked_add(rescale(b, self.right, finer)?);
        narrow().map_or_else(
            || {
                let (a, b) = self.align(a, b);
                divide(a + b, i256::ONE, self.result - finer)
            },
            |sum| rescale(sum, finer, self.result),
        )
    }

    pub fn subtract(self, a: i128, b: i128) -> Option<i128> {
        self.add(a, b.checked_neg()?)
    }

    pub fn multiply(self, a: i128, b: i128) -> Option<i128> {
        let scale = self.left + self.right;
        match a.checked_mul(b) {
            Some(product) => rescale(product, scale, self.result),
            None => divide(i256::from_i128(a) * i256::from_i128(b), i256::ONE, self.result - scale),
        }
    }

    pub fn divide(self, a: i128, b: i128) -> Option<i128> {
        divide(i256::from_i128(a), i256::from_i128(b), self.result - self.left + self.right)
    }

    /// With the sign of `a`.
    pub fn remainder(self, a: i128, b: i128) -> Option<i128> {
        let (a, b) = self.align(a, b);
        divide(a.checked_rem(b)?, i256::ONE, self.result - self.finer())
    }

    /// With the sign of `b`.
    pub fn modulus(self, a: i128, b: i128) -> Option<i128> {
        let (a, b) = self.align(a, b);
        divide((a.checked_rem(b)? + b).checked_rem(b)?, i256::ONE, self.result - self.finer())
    }
}
