//! "Did you mean …?"

use partlab_report::{Fix, Range};

/// The known name nearest to a mistyped one, if any is near. Letter case and underscores count for nothing.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let bare = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = bare(written);
    let most = (wanted.chars().count() / 3).min(3);
    let distances = known.into_iter().map(|name| (strsim::osa_distance(&wanted, &bare(name)), name));
    distances
        .filter(|&(distance, name)| distance <= most && !name.eq_ignore_ascii_case(written))
        .min()
        .map(|(_, name)| name)
}

/// Replaces the name at `range` with the nearest known one, as `spell` writes it.
pub fn rename<'a>(
    written: &str,
    range: Range,
    known: impl IntoIterator<Item = &'a str>,
    spell: impl Fn(&str) -> String,
) -> Option<Fix> {
    nearest(written, known).filter(|_| !range.is_empty()).map(|name| Fix::replace(range, written, &spell(name)))
}
