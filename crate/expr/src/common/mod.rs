//! Functions on which the engines agree, but for the types and wording that their [`Semantics`](crate::Semantics) give.

pub mod calendar;
pub mod decimal;
pub mod like;
pub mod logic;
pub mod memo;
pub mod nested;
pub mod regex;
pub mod round;
pub mod text;
pub mod window;
