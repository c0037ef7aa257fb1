//! Walking a TOML document by hand, which keeps the place of everything and the text of numbers.

use std::ops::Range;

use time::{Date, Month, Time};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml::value::Offset;

use crate::engine::{Number, Problem};
use crate::rules_file::{Document, RULES_BYTES_MAX};

/// A key and its value, or a member of a list and the list's key.
#[derive(Clone)]
pub(super) struct Entry<'d> {
    pub key: &'d str,
    pub key_span: Range<usize>,
    pub value: &'d DeValue<'d>,
    pub span: Range<usize>,
}

/// Remembers which keys were asked for, so that it can refuse the rest.
#[derive(Default)]
pub(super) struct Table<'d> {
    /// In order of key.
    entries: Vec<Entry<'d>>,
    asked: Vec<&'static str>,
    span: Range<usize>,
}

pub(crate) fn parse_toml(text: &str) -> Result<Document<'_>, Problem> {
    if text.len() > RULES_BYTES_MAX {
        let cause = format!("the file is over the limit of {RULES_BYTES_MAX} bytes");
        let limit = text.floor_char_boundary(RULES_BYTES_MAX);
        return Err(Problem::new(limit..limit, cause));
    }
    DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let problem = Problem::new(span.clone(), error.message());
        let before = text.get(..span.start).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        match line.rsplit_once('=') {
            _ if error.message() == "duplicate key" => {
                problem.advise("a heading or a key can stand only once, so join this to the first")
            }
            Some((_, value)) if !value.contains(['"', '\'', '[', '{']) => {
                problem.advise("a formula, a duration or a name goes in quotes")
            }
            _ => problem,
        }
    })
}

impl<'d> Table<'d> {
    pub fn new(table: &'d DeTable<'d>, span: Range<usize>) -> Self {
        let entry = |(key, value): (&'d Spanned<_>, &'d Spanned<_>)| Entry {
            key: AsRef::<str>::as_ref(key.get_ref()),
            key_span: key.span(),
            value: value.get_ref(),
            span: value.span(),
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key);
        Self { entries, asked: Vec::new(), span }
    }

    pub fn get(&mut self, key: &'static str) -> Option<Entry<'d>> {
        self.asked.push(key);
        self.entries.iter().find(|entry| entry.key == key).cloned()
    }

    pub fn require(&mut self, key: &'static str) -> Result<Entry<'d>, Problem> {
        self.get(key).ok_or_else(|| {
            let misspelt = self.unknown().map(|entry| unknown_key(entry).suggest(entry.key, [key]));
            let missing = Problem::new(self.span.clone(), format!("this needs `{key}`"));
            misspelt.into_iter().find(|problem| problem.advice.is_some()).unwrap_or(missing)
        })
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>, Problem> {
        let flag =
            |entry: Entry<'_>| entry.value.as_bool().ok_or_else(|| entry.not("true or false"));
        self.get(key).map(flag).transpose()
    }

    /// Refuses any key that has not been asked for.
    pub fn finish(&self) -> Result<(), Problem> {
        let Some(entry) = self.unknown().min_by_key(|entry| entry.key_span.start) else {
            return Ok(());
        };
        let mut known = self.asked.clone();
        known.sort_unstable();
        known.dedup();
        let all = format!("the keys here are {}", known.join(", "));
        Err(unknown_key(entry).advise(all).suggest(entry.key, known))
    }

    /// Whether `key` belongs here, whether or not it is written.
    pub fn takes(&self, key: &str) -> bool {
        self.asked.contains(&key)
    }

    pub fn into_entries(self) -> Vec<Entry<'d>> {
        self.entries
    }

    fn unknown(&self) -> impl Iterator<Item = &Entry<'d>> {
        self.entries.iter().filter(|entry| !self.asked.contains(&entry.key))
    }
}

impl<'d> Entry<'d> {
    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        Problem::new(self.span.clone(), cause)
    }

    /// The problem of a value of the wrong type.
    pub fn not(&self, wanted: &str) -> Problem {
        let (key, found) = (self.key.escape_debug(), self.value.type_str());
        self.problem(format!("`{key}` takes {wanted}, and this is a TOML {found}"))
    }

    pub fn table(&self) -> Result<Table<'d>, Problem> {
        let table = self.value.as_table().ok_or_else(|| self.not("a table"))?;
        Ok(Table::new(table, self.span.clone()))
    }

    pub fn list(&self) -> Result<Vec<Self>, Problem> {
        let members = self.value.as_array().ok_or_else(|| self.not("a list in square brackets"))?;
        let entry = |member: &'d Spanned<_>| Self {
            value: member.get_ref(),
            span: member.span(),
            ..self.clone()
        };
        Ok(members.iter().map(entry).collect())
    }

    pub fn text(&self) -> Result<&'d str, Problem> {
        self.value.as_str().ok_or_else(|| self.not("text in quotes"))
    }

    /// A number, or true or false, that is written without quotes.
    pub fn literal(&self) -> Result<Number, Problem> {
        match self.value {
            DeValue::Boolean(truth) => Ok((*truth).into()),
            DeValue::Integer(whole) if whole.radix() != 10 => {
                let whole = u64::from_str_radix(whole.as_str(), whole.radix());
                whole.map(Number::from).map_err(|cause| self.problem(cause.to_string()))
            }
            DeValue::Integer(whole) => self.decimal(whole.as_str()),
            DeValue::Float(float) => self.decimal(float.as_str()),
            _ => Err(self.not("a number, or a formula in quotes")),
        }
    }

    /// A number that sets a shape, and so cannot be a formula.
    pub fn whole<T: Copy + Into<u64> + TryFrom<u64>>(
        &self,
        least: T,
        most: T,
    ) -> Result<T, Problem> {
        let (least, most) = (least.into(), most.into());
        let whole = self.literal().ok().and_then(Number::to_u64);
        whole
            .filter(|whole| (least..=most).contains(whole))
            .and_then(|whole| whole.try_into().ok())
            .ok_or_else(|| {
                self.problem(format!(
                    "expected a whole number from {least} to {most}, without quotes"
                ))
            })
    }

    pub fn refuse_negative(&self) -> Result<(), Problem> {
        if self.literal().is_ok_and(Number::is_negative) {
            let advice = "only a deal's `costs` can take something from a player";
            return Err(self.problem("this cannot be negative").advise(advice));
        }
        Ok(())
    }

    /// A date-time in Unix milliseconds. It is UTC unless it has an offset, and a date is its midnight.
    pub fn unix_ms(&self) -> Result<i64, Problem> {
        let wanted = || self.not("a date-time without quotes, such as 2027-01-04T00:00:00Z");
        let written = self.value.as_datetime().ok_or_else(wanted)?;
        let day = written.date.ok_or_else(|| self.problem("a time of day needs its date"))?;
        let moment = || {
            let date =
                Date::from_calendar_date(day.year.into(), Month::try_from(day.month)?, day.day)?;
            let time = written.time.map_or(Ok(Time::MIDNIGHT), |time| {
                let (second, nanosecond) = (time.second.unwrap_or(0), time.nanosecond.unwrap_or(0));
                Time::from_hms_nano(time.hour, time.minute, second, nanosecond)
            })?;
            Ok::<_, time::error::ComponentRange>(date.with_time(time).as_utc())
        };
        let moment = moment().map_err(|cause| self.problem(cause.to_string()))?;
        let east_minutes = match written.offset {
            Some(Offset::Custom { minutes }) => minutes.into(),
            Some(Offset::Z) | None => 0_i64,
        };
        Ok((moment.unix_timestamp() - east_minutes * 60) * 1000 + i64::from(moment.millisecond()))
    }

    /// The place in `file` of each byte of this string, and of its end.
    ///
    /// The file has quotes and escapes that the string lacks, so each byte is matched with the
    /// next one like it. One that an escape stands for takes the place of the escape.
    pub fn offsets(&self, text: &str, file: &str) -> Vec<usize> {
        let written = &file.as_bytes()[self.span.clone()];
        let is_long = written.len() >= 6 && written[..3].iter().all(|&quote| quote == written[0]);
        let quotes = if is_long { 3 } else { 1 };
        let inside = &written[quotes..written.len() - quotes];
        let mut next = 0;
        let mut offsets = Vec::with_capacity(text.len() + 1);
        for byte in text.bytes() {
            let is_dropped =
                |other: &&u8| **other != byte && (other.is_ascii_whitespace() || **other == b'\\');
            next += inside[next..].iter().take_while(is_dropped).count();
            offsets.push(self.span.start + quotes + next);
            next = inside.len().min(next + 1);
        }
        offsets.push(self.span.end - quotes);
        offsets
    }

    fn decimal(&self, text: &str) -> Result<Number, Problem> {
        text.parse().map_err(|cause| self.problem(format!("`{text}` cannot be read: {cause}")))
    }
}

fn unknown_key(entry: &Entry<'_>) -> Problem {
    Problem::new(entry.key_span.clone(), format!("unknown field `{}`", entry.key.escape_debug()))
}
