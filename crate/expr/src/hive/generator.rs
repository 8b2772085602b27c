//! Hive's table-generating functions.

use partlab_columns::DataType;
use partlab_report::Result;

use super::failed;
use crate::semantics::Definitions;
use crate::{Call, Function, Generated, Generator};

pub const FUNCTIONS: Definitions = &[("explode posexplode", Function::Generator(explode))];

fn explode(mut call: Call) -> Result<Generator> {
    let with_position = call.name == "posexplode";
    let mut columns = match call.args.iter().map(|arg| &arg.data_type).collect::<Vec<_>>()[..] {
        [DataType::Array(_)] => vec![(if with_position { "val" } else { "col" }.into(), Generated::Item)],
        [DataType::Map(..)] => vec![("key".into(), Generated::Field(0)), ("value".into(), Generated::Field(1))],
        _ => {
            return Err(failed(format_args!(
                "UDFArgumentException {}() takes an array or a map as a parameter",
                call.name
            )));
        }
    };
    columns.splice(..0, with_position.then(|| ("pos".into(), Generated::Position)));
    Ok(Generator { list: call.args.remove(0), columns })
}
