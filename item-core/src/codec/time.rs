//! Instants, dates and durations of the standard library, and of chrono.

use std::time::{Duration, SystemTime};

use item_model::time::{NANOS, parse_duration, parse_instant, print_duration, print_instant};
use item_model::{Shape, Text};
use serde::{Deserializer, Serializer, ser};

use super::{Context, FieldType, Limits, Order, read_text_of, refuse};
use crate::describe::Builder;

/// Implements `FieldType` for a type that is stored as text. `print` gives `None` for a value that the contract cannot
/// hold, and `parse` for a text that the type cannot hold.
macro_rules! printed {
    ($type:ty as $text:ident, print: $print:expr, parse: $parse:expr) => {
        impl FieldType for $type {
            fn shape(_: &mut Builder, _: &Limits) -> Shape {
                Shape::Text(Text::$text)
            }

            fn write<S: Serializer>(
                &self,
                to: S,
                _: &Context,
                _: &Limits,
            ) -> Result<S::Ok, S::Error> {
                let refusal = || refuse(&Shape::Text(Text::$text), &format_args!("{self:?}"));
                to.serialize_str(&$print(self).ok_or_else(|| ser::Error::custom(refusal()))?)
            }

            fn read<'de, D: Deserializer<'de>>(
                from: D,
                cx: &Context,
                _: &Limits,
            ) -> Result<Self, D::Error> {
                read_text_of(from, cx, Text::$text, $parse)
            }

            fn order(&self) -> Order<'_> {
                Order::Printed($print(self).unwrap_or_default())
            }
        }
    };
}

fn nanos(duration: &Duration) -> i128 {
    duration.as_nanos().cast_signed()
}

fn duration(nanos: i128) -> Option<Duration> {
    Some(Duration::new((nanos / NANOS).try_into().ok()?, (nanos % NANOS).try_into().ok()?))
}

printed!(Duration as Duration,
    print: |value| print_duration(nanos(value)),
    parse: |text| duration(parse_duration(text)?)
);

printed!(SystemTime as Instant,
    print: |value: &SystemTime| print_instant(match value.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => nanos(&after),
        Err(before) => -nanos(&before.duration()),
    }),
    parse: |text| match parse_instant(text)? {
        before @ ..0 => SystemTime::UNIX_EPOCH.checked_sub(duration(-before)?),
        after => SystemTime::UNIX_EPOCH.checked_add(duration(after)?),
    }
);

#[cfg(feature = "chrono")]
const _: () = {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeDelta, TimeZone, Utc};
    use item_model::time::{parse_date, print_date};

    use super::MapKey;

    fn print<Z: TimeZone>(value: &DateTime<Z>) -> Option<String> {
        print_instant(
            i128::from(value.timestamp()) * NANOS + i128::from(value.timestamp_subsec_nanos()),
        )
    }

    fn parse(text: &str) -> Option<DateTime<Utc>> {
        let nanos = parse_instant(text)?;
        DateTime::from_timestamp(nanos.div_euclid(NANOS) as i64, nanos.rem_euclid(NANOS) as u32)
    }

    fn print_day(value: &NaiveDate) -> Option<String> {
        print_date((value.and_time(NaiveTime::MIN).and_utc().timestamp() / 86_400).into())
    }

    printed!(DateTime<Utc> as Instant, print: print, parse: parse);
    printed!(DateTime<FixedOffset> as Instant, print: print, parse: |text| Some(parse(text)?.into()));
    printed!(NaiveDate as Date, print: print_day, parse: NaiveDate::from_key);
    printed!(TimeDelta as Duration,
        print: |value: &TimeDelta| print_duration(nanos(&value.to_std().ok()?)),
        parse: |text| TimeDelta::from_std(duration(parse_duration(text)?)?).ok()
    );

    impl MapKey for NaiveDate {
        fn from_key(key: &str) -> Option<NaiveDate> {
            Some(DateTime::from_timestamp(parse_date(key)? as i64 * 86_400, 0)?.date_naive())
        }

        fn check_key(&self, _: &Limits) -> Result<(), String> {
            print_day(self).map(drop).ok_or_else(|| refuse(&Shape::Text(Text::Date), self))
        }
    }
};
