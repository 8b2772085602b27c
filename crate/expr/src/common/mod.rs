//! Functions on which the engines agree, but for the types and wording that their [`Semantics`](crate::Semantics) give.

pub mod logic;
pub mod nested;
pub mod window;
