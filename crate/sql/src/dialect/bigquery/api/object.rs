//! Reads a request's fields. Each answers to its name in camel case and in snake case, as in Google's APIs.

use partlab_report::{Error, Result};
use serde_json::{Map, Value as Json};

#[derive(Clone, Copy)]
pub struct Object<'a>(pub &'a Json);

pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        let (initial, rest) = word.split_at_checked(1).unwrap_or(("", word));
        name + &initial.to_uppercase() + rest
    })
}

pub fn required<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| Error::engine(format!("Required parameter is missing: {name}")))
}

fn invalid(name: &str, wanted: &str, value: &Json) -> Error {
    Error::engine(format!("Invalid value at '{name}' ({wanted}), {value}"))
}

/// Leaves out what is null, as the API does.
pub fn without_nulls(mut json: Json) -> Json {
    match &mut json {
        Json::Object(members) => {
            members.retain(|_, value| !value.is_null());
            members.values_mut().for_each(|value| *value = without_nulls(value.take()));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| *item = without_nulls(item.take())),
        _ => {}
    }
    json
}

impl<'a> Object<'a> {
    pub fn members(self) -> impl Iterator<Item = (&'a String, &'a Json)> {
        self.0.as_object().into_iter().flat_map(Map::iter)
    }

    /// A null too, with which a patch clears a field.
    pub fn mention(self, name: &str) -> Option<&'a Json> {
        let in_snake_case = |(key, _): &(&String, _)| key.contains('_') && camel_case(key) == name;
        self.0.get(name).or_else(|| Some(self.members().find(in_snake_case)?.1))
    }

    pub fn get(self, name: &str) -> Option<&'a Json> {
        self.mention(name).filter(|value| !value.is_null())
    }

    fn typed<T>(self, name: &str, wanted: &str, read: impl Fn(&'a Json) -> Option<T>) -> Result<Option<T>> {
        self.get(name).map(|value| read(value).ok_or_else(|| invalid(name, wanted, value))).transpose()
    }

    pub fn text(self, name: &str) -> Result<Option<&'a str>> {
        self.typed(name, "TYPE_STRING", Json::as_str)
    }

    pub fn integer(self, name: &str) -> Result<Option<i64>> {
        self.typed(name, "TYPE_INT64", |value| value.as_i64().or_else(|| value.as_str()?.parse().ok()))
    }

    pub fn count(self, name: &str) -> Result<Option<usize>> {
        let count = self.typed(name, "TYPE_UINT64", |value| value.as_u64().or_else(|| value.as_str()?.parse().ok()))?;
        Ok(count.map(|count| count.try_into().unwrap_or(usize::MAX)))
    }

    pub fn boolean(self, name: &str) -> Result<Option<bool>> {
        self.typed(name, "TYPE_BOOL", |value| value.as_bool().or_else(|| value.as_str()?.to_lowercase().parse().ok()))
    }

    pub fn flag(self, name: &str) -> Result<bool> {
        Ok(self.boolean(name)? == Some(true))
    }

    pub fn object(self, name: &str) -> Result<Option<Self>> {
        self.typed(name, "TYPE_MESSAGE", |value| value.is_object().then_some(Self(value)))
    }

    /// One value stands for a list of one.
    fn list<T>(self, name: &str, wanted: &str, read: impl Fn(&'a Json) -> Option<T>) -> Result<Vec<T>> {
        let items =
            self.get(name).map_or(&[][..], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.iter().map(|item| read(item).ok_or_else(|| invalid(name, wanted, item))).collect()
    }

    pub fn texts(self, name: &str) -> Result<Vec<&'a str>> {
        self.list(name, "TYPE_STRING", Json::as_str)
    }

    pub fn objects(self, name: &str) -> Result<Vec<Self>> {
        self.list(name, "TYPE_MESSAGE", |item| item.is_object().then_some(Self(item)))
    }

    pub fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.text(name)?.map(|text| choose(name, text, choices)).transpose()
    }

    /// Refuses every field that is set and is in none of the lists, each of which has spaces between its names.
    pub fn only(self, lists: &[&str]) -> Result<Self> {
        let is_unset = |value: &Json| value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty);
        let is_known = |key: &str| lists.iter().flat_map(|list| list.split_whitespace()).any(|name| name == key);
        match self.members().find(|(key, value)| !is_unset(value) && !is_known(&camel_case(key))) {
            Some((key, _)) => Err(Error::not_simulated(format_args!("the request field \"{key}\""))),
            None => Ok(self),
        }
    }
}

pub fn choose<T: Copy>(name: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    found
        .map(|(_, choice)| *choice)
        .ok_or_else(|| Error::engine(format!("Invalid value for {name}: {text} is not a valid value")))
}
