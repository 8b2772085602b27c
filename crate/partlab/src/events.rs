//! `samples.events`: three days of page views, made only once a statement reads them.
//!
//! The rows of each day, and of each hour of the second, are those of a measurement of BigQuery published in 2021, and so
//! is the logical size of each day. That source gives no hours for the other two days, and no values.

use std::sync::Arc;

use arrow_array::{Int32Array, Int64Array, StringArray};
use partlab_columns::time::{DAY, HOUR, SECOND};
use partlab_columns::{Column, DataType, Field, Random, TextColumn};

/// 2019-10-21.
const MAIN_DAY: i64 = 18_190 * DAY;

#[rustfmt::skip]
const ROWS_BY_HOUR: [usize; 24] = [
    397_675, 458_020, 475_818, 362_889, 363_604, 431_073, 432_320, 394_299, 354_093, 269_565, 122_543, 57_313,
    27_992, 12_225, 6_676, 5_868, 4_442, 4_269, 3_767, 3_732, 3_936, 3_867, 4_271, 4_852,
];

pub const ROWS: usize = 4_608_074;

const fn tenths_of_mib(tenths: u64) -> u64 {
    (tenths << 20) / 10
}

/// Of the three days.
const BYTES_BY_DAY: [u64; 3] = [tenths_of_mib(291), tenths_of_mib(8_979), tenths_of_mib(576)];
/// The one hour whose size was published.
const TEN_O_CLOCK: (usize, u64) = (10, tenths_of_mib(251));

pub const LOGICAL_BYTES: u64 = BYTES_BY_DAY[0] + BYTES_BY_DAY[1] + BYTES_BY_DAY[2];

/// Two numbers of 8 bytes, and 2 for each of three strings.
const FIXED_LOGICAL_BYTES: u64 = 22;
/// A time of 19 characters, an id of 6, and a sign after each of five values.
const FIXED_TEXT_BYTES: u64 = 30;
pub const TEXT_BYTES: u64 = LOGICAL_BYTES + ROWS as u64 * (FIXED_TEXT_BYTES - FIXED_LOGICAL_BYTES);

/// Each is as likely as the next.
const COUNTRIES: [&str; 16] =
    ["JP", "JP", "JP", "JP", "JP", "JP", "US", "US", "US", "US", "KR", "KR", "KR", "DE", "DE", "BR"];
const SECTIONS: [&str; 4] = ["books", "games", "music", "tools"];
const AGENTS: [&str; 4] = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/77.0.3865.120 Safari/537.36",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/13.0.2 Safari/605.1.15",
    "Mozilla/5.0 (Linux; Android 9; Pixel 3) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/77.0.3865.116 Mobile Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 13_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 Safari/604.1",
];

/// A row's URL makes up its size, so there are some pages of each of these lengths.
const URL_LENGTHS: std::ops::Range<usize> = 64..100;
const PAGES_OF_A_LENGTH: usize = 16;

pub fn fields() -> Vec<Field> {
    let texts = ["country", "url", "user_agent"].map(|name| Field::new(name, DataType::String));
    [Field::new("ts", DataType::Timestamp), Field::new("user_id", DataType::BigInt)].into_iter().chain(texts).collect()
}

/// Stretches of time, each with its rows spread evenly over it, and their logical bytes.
fn stretches() -> Vec<(std::ops::Range<i64>, usize, u64)> {
    let (own_hour, own_bytes) = TEN_O_CLOCK;
    let (mut rows_left, mut bytes_left) =
        ((ROWS_BY_HOUR.iter().sum::<usize>() - ROWS_BY_HOUR[own_hour]) as u64, BYTES_BY_DAY[1] - own_bytes);
    let hours = ROWS_BY_HOUR.iter().enumerate().map(|(hour, &rows)| {
        let (start, mut bytes) = (MAIN_DAY + hour as i64 * HOUR, own_bytes);
        if hour != own_hour {
            bytes = bytes_left * rows as u64 / rows_left;
            (rows_left, bytes_left) = (rows_left - rows as u64, bytes_left - bytes);
        }
        (start..start + HOUR, rows, bytes)
    });
    let (before, after) = (MAIN_DAY - 2 * HOUR..MAIN_DAY, MAIN_DAY + DAY..MAIN_DAY + DAY + 2 * HOUR);
    [(before, 130_115, BYTES_BY_DAY[0])].into_iter().chain(hours).chain([(after, 272_850, BYTES_BY_DAY[2])]).collect()
}

fn urls(random: &mut Random) -> Vec<String> {
    let url = |(length, page): (usize, usize)| {
        let mut url = format!("https://shop.example.com/{}/{}?session=", SECTIONS[page % SECTIONS.len()], 100 + page);
        url.extend((url.len()..length).filter_map(|_| char::from_digit(random.bits(4) as u32, 16)));
        url
    };
    URL_LENGTHS.flat_map(|length| (0..PAGES_OF_A_LENGTH).map(move |page| (length, page))).map(url).collect()
}

fn text<T: AsRef<str>>(keys: Vec<i32>, entries: impl IntoIterator<Item = T>) -> Column {
    Column::Text(TextColumn {
        keys: Int32Array::from(keys),
        dictionary: Arc::new(StringArray::from_iter_values(entries)),
    })
}

pub fn columns() -> Vec<Column> {
    let mut random = Random::new(2019);
    let [mut times, mut users] = [(); 2].map(|()| Vec::<i64>::with_capacity(ROWS));
    let [mut countries, mut pages, mut agents] = [(); 3].map(|()| Vec::<i32>::with_capacity(ROWS));
    for (span, rows, bytes) in stretches() {
        let seconds_a_row = ((span.end - span.start) / SECOND) as f64 / rows as f64;
        let (usual, longer) = ((bytes / rows as u64) as usize, (bytes % rows as u64) as usize);
        for row in 0..rows {
            // A user keeps one country and one browser.
            let (user, page) = (100_000 + ((random.bits(32) * 900_000) >> 32) as usize, random.bits(4) as usize);
            let (country, agent) = (user % COUNTRIES.len(), user / COUNTRIES.len() % AGENTS.len());
            let url_length = usual + usize::from(row < longer)
                - FIXED_LOGICAL_BYTES as usize
                - COUNTRIES[country].len()
                - AGENTS[agent].len();
            times.push(span.start + (row as f64 * seconds_a_row) as i64 * SECOND);
            users.push(user as i64);
            countries.push(country as i32);
            pages.push(((url_length - URL_LENGTHS.start) * PAGES_OF_A_LENGTH + page) as i32);
            agents.push(agent as i32);
        }
    }
    let numbers = [times, users].map(|it| Column::Int64(Int64Array::from(it)));
    numbers
        .into_iter()
        .chain([text(countries, COUNTRIES), text(pages, urls(&mut random)), text(agents, AGENTS)])
        .collect()
}
