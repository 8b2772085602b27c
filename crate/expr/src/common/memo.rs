//! Compiles a pattern once for as long as row after row brings the same one.

use std::cell::RefCell;
use std::rc::Rc;

use partlab_report::Result;

pub struct Memo<T> {
    compile: fn(&str) -> Result<T>,
    last: RefCell<Option<(String, Rc<T>)>>,
}

impl<T> Memo<T> {
    pub fn new(compile: fn(&str) -> Result<T>) -> Self {
        Self { compile, last: RefCell::new(None) }
    }

    pub fn get(&self, source: &str) -> Result<Rc<T>> {
        let mut last = self.last.borrow_mut();
        match &*last {
            Some((known, compiled)) if known == source => Ok(compiled.clone()),
            _ => Ok(last.insert((source.into(), Rc::new((self.compile)(source)?))).1.clone()),
        }
    }
}
