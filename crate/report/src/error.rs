//! Why a statement failed.

use crate::{Fix, Range, Response};

wire! {
    pub struct Error {
        pub kind: ErrorKind,
        pub message: String,
        pub range: Range,
        pub fixes: Vec<Fix>,
        /// On its way to the outcome.
        #[serde(skip)]
        pub response: Option<Box<Response>>,
    }

    #[derive(Copy, Eq)]
    pub enum ErrorKind {
        /// The real engine cannot parse the statement either. Half-typed SQL ends here.
        Syntax,
        /// The real engine refuses the statement, in these words.
        Engine,
        /// The real engine may well run it, but Partlab does not.
        NotSimulated,
        /// The statement goes past one of Partlab's own limits.
        Limit,
        /// A file or an argument cannot be read.
        Input,
    }
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), range: Range::default(), fixes: Vec::new(), response: None }
    }

    pub fn engine(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Engine, message)
    }

    pub fn not_simulated(feature: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::NotSimulated, format!("Not simulated by Partlab: {feature}."))
    }

    pub fn limit(limit: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, format!("Past Partlab's limit of {limit}."))
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Points at `range`, unless the error already points somewhere more exact.
    pub fn at(mut self, range: Range) -> Self {
        if self.range.is_empty() {
            self.range = range;
        }
        self
    }

    pub fn with_fixes(mut self, fixes: Vec<Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub type Result<T, E = Error> = std::result::Result<T, E>;
