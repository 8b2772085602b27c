//! The parts of a URL, as `java.net.URL` finds them.

use partlab_report::{Error, Result};

pub struct Url<'a> {
    pub protocol: &'static str,
    pub authority: &'a str,
    pub user: Option<&'a str>,
    pub host: &'a str,
    /// The path and the query.
    pub file: &'a str,
    pub path: &'a str,
    pub query: Option<&'a str>,
    pub fragment: Option<&'a str>,
}

fn cut(text: &str, at: char) -> (&str, Option<&str>) {
    text.split_once(at).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl<'a> Url<'a> {
    /// `None` if Java calls it malformed, as it does any protocol that it has no handler for.
    pub fn parse(text: &'a str) -> Result<Option<Self>> {
        let unusual = || Err(Error::not_simulated(format_args!("the parts of the URL '{text}'")));
        let Some((scheme, rest)) = text.trim_matches(|it| it <= ' ').split_once(':') else { return Ok(None) };
        let known = |names: [&'static str; 4]| names.into_iter().find(|name| name.eq_ignore_ascii_case(scheme));
        let Some(protocol) = known(["http", "https", "ftp", "file"]) else {
            return if known(["jar", "mailto", "netdoc", "url"]).is_some() { unusual() } else { Ok(None) };
        };
        let Some(rest) = rest.strip_prefix("//").filter(|rest| !rest.starts_with("//")) else { return unusual() };
        let (rest, fragment) = cut(rest, '#');
        let (authority, file) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let (user, address) = authority.split_once('@').map_or((None, authority), |(user, rest)| (Some(user), rest));
        if address.contains(['@', '[']) {
            return unusual();
        }
        let ((host, port), (path, query)) = (cut(address, ':'), cut(file, '?'));
        let has_valid_port = port.is_none_or(|port| port.is_empty() || port.parse::<i32>().is_ok_and(|it| it >= -1));
        Ok(has_valid_port.then_some(Self { protocol, authority, user, host, file, path, query, fragment }))
    }

    pub fn parameter(&self, key: &str) -> Option<&'a str> {
        self.query?.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }
}
