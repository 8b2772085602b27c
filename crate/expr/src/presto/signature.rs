//! How a call finds its variant among those of one name.

use partlab_columns::DataType::{self, *};
use partlab_report::{Error, Result};

use super::types::accepts;
use crate::{Call, Expr, Kernel};

impl Call<'_> {
    /// The first of `types` that the argument can be passed as.
    pub(super) fn first_fit(&self, index: usize, types: &[DataType]) -> Result<DataType> {
        let fits = |wanted: &&DataType| self.has(index, |given| accepts(given, wanted));
        types.iter().find(fits).cloned().ok_or_else(|| self.wrong_arguments())
    }

    /// The type of an argument that is a `varchar(x)`, with its `x`.
    pub(super) fn varchar_at(&self, index: usize) -> Result<DataType> {
        match self.args.get(index).map(|arg| &arg.data_type) {
            Some(Null) => Ok(Varchar(0)),
            Some(text @ (String | Varchar(_))) => Ok(text.clone()),
            _ => Err(self.wrong_arguments()),
        }
    }

    /// The type of the items of an argument that is an array.
    pub(super) fn item_type_at(&self, index: usize) -> Result<DataType> {
        match self.args.get(index).map(|arg| &arg.data_type) {
            Some(Array(item)) => Ok((**item).clone()),
            Some(Null) => Err(self.not_simulated("of an untyped NULL")),
            _ => Err(self.wrong_arguments()),
        }
    }

    pub(super) fn ambiguous(&self) -> Error {
        self.refuse("Could not choose a best candidate operator. Explicit type casts must be added.")
    }

    /// A tight loop over dates or timestamps, which gives NULL where it leaves the calendar's range.
    pub(super) fn within_calendar(self, kernel: Kernel, result: DataType) -> Result<Expr> {
        self.with(kernel.or_fails(|_| too_far()), result)
    }
}

pub fn too_far() -> Error {
    Error::not_simulated("dates that are over 260,000 years away")
}
