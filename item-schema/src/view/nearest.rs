//! Brings a value as near as it can come to a layout.

use item_model::{
    Among, Exact, Function, Integers, Json, Layout, Millionths, Native, Rounding, Segment, Shape,
};

/// Writes out every default.
pub(super) fn fill(layout: &Layout, data: &mut Json) {
    visit(layout, &layout.root, data, &|shape, value| {
        for field in shape.fields() {
            if let (None, Some(default)) = (value.get(&field.key), &field.default) {
                value.set(&field.key, default.clone());
            }
        }
    });
}

/// Drops each key that the layout does not have, and moves each number to the nearest that it allows.
pub(super) fn narrow(layout: &Layout, data: &mut Json) {
    visit(layout, &layout.root, data, &|shape, value| match (shape, &mut *value) {
        (Shape::Struct(fields), Json::Object(members)) => {
            members.retain(|(key, _)| fields.iter().any(|field| field.key == *key));
        }
        (Shape::Float(precision, range), Json::Number(text)) => {
            *text = precision.print(precision.parse(text).clamp(*range.start(), *range.end()));
        }
        // A number that stands for a variant has no neighbour.
        (Shape::Integer(all), Json::Number(text)) if !matches!(all.among, Among::Named(_)) => {
            if let Some(nearest) = nearest(text, "1", all) {
                *text = nearest.to_string();
            }
        }
        (Shape::Decimal(range, step), Json::Number(text)) => {
            let count = nearest(text, "1e6", &Integers::of_decimal(range, *step));
            if let Some(nearest) = count.and_then(|count| Millionths::new(count.try_into().ok()?)) {
                *text = nearest.to_string();
            }
        }
        _ => {}
    });
}

/// Changes each value of canonical data as Unreal's converter does when it loads and saves it.
pub(super) fn round_as_unreal(layout: &Layout, data: &mut Json) {
    let empty = |shape: &Shape| match shape {
        Shape::List(..) | Shape::Set(..) => Some(Json::Array(Vec::new())),
        Shape::Map { .. } => Some(Json::object([])),
        _ => None,
    };
    visit(layout, &layout.root, data, &|shape, value| match (shape, &mut *value) {
        (Shape::Text(kind), Json::String(text)) => match (kind.native(), text.split_once('.')) {
            (Native::Instant, Some((seconds, _))) => *text = format!("{seconds}Z"),
            (Native::Timespan, _) => text.replace_range(text.len() - 2.., "00"),
            _ => {}
        },
        // A double is printed with 17 digits.
        (Shape::Integer(_), Json::Number(text)) => {
            *text = format!("{:.16e}", text.parse::<f64>().unwrap_or_default());
        }
        (Shape::Struct(fields), Json::Object(_)) => {
            for field in fields.iter().filter(|field| field.omit_none) {
                if let (None, Some(empty)) =
                    (value.get(&field.key), empty(layout.resolve(&field.shape)))
                {
                    value.set(&field.key, empty);
                }
            }
        }
        (_, Json::Null) => *value = empty(shape).unwrap_or_default(),
        _ => {}
    });
}

/// The multiple of the step of `all`, within its range, that is nearest to `number` times `factor`.
fn nearest(number: &str, factor: &str, all: &Integers) -> Option<i128> {
    let (by, per) = (Exact::new(factor), all.step().try_into().ok()?);
    let scale = Function::Scale { by, per, round: Some(Rounding::Nearest) };
    let far = if number.starts_with('-') { i128::MIN } else { i128::MAX };
    let steps = scale.apply(&Json::Number(number.to_owned()))?.as_integer().unwrap_or(far);
    let first = (*all.start() + all.step() - 1).div_euclid(all.step());
    Some(steps.clamp(first, all.end().div_euclid(all.step())) * all.step())
}

/// Does the work on a value, and then on each value inside it that has a shape.
fn visit(layout: &Layout, shape: &Shape, value: &mut Json, work: &dyn Fn(&Shape, &mut Json)) {
    let shape = layout.resolve_for(layout.resolve_present(shape), value);
    work(shape, value);
    let inside = |child: Option<&Shape>, value: &mut Json| {
        if let Some(child) = child {
            visit(layout, child, value, work);
        }
    };
    match value {
        Json::Array(elements) => {
            for (index, element) in elements.iter_mut().enumerate() {
                inside(layout.child_at(shape, &Segment::Index(index)), element);
            }
        }
        Json::Object(members) => {
            members
                .iter_mut()
                .for_each(|(key, value)| inside(layout.child(shape, Some(key)), value));
        }
        _ => {}
    }
}
