//! Compiles a tool's `params`.

use super::regexes::value_pattern;
use super::schema;
use crate::analysis::Context;
use crate::args::{Kind, Param, Signature, Type, convert};
use crate::grammar::ListsBuilder;
use crate::registry::spec::{KindSpec, ParamSpec, ToolSpec};
use crate::registry::{Place, Problem, Problems};

pub fn signature(spec: &ToolSpec, lists: &mut ListsBuilder, problems: &mut Problems) -> Signature {
    if let Some(parameters) = &spec.parameters {
        if !spec.params.0.is_empty() {
            problems.add(
                Problem::error(parameters.place, "this tool has both `params` and `parameters`")
                    .help("keep one of them"),
            );
        }
        return schema::signature(parameters, lists, problems);
    }
    let params = spec.params.0.iter().map(|(name, spec)| Param {
        name: name.value.clone(),
        description: spec.description.clone(),
        ty: compile_type(spec, name.place, lists, problems),
        required: spec.required,
        default: spec.default.as_ref().map(|default| default.0.clone()),
        receiver_default: None,
        prefer: spec.prefer,
        secret: is_secret(spec),
        ask: spec.ask.clone().unwrap_or_default(),
    });
    Signature { params: params.collect(), ..Signature::default() }
}

fn is_secret(spec: &ParamSpec) -> bool {
    spec.secret || spec.items.as_deref().is_some_and(is_secret)
}

fn compile_type(spec: &ParamSpec, place: Place, lists: &mut ListsBuilder, problems: &mut Problems) -> Type {
    let kind = match spec.kind {
        KindSpec::String => Kind::String,
        KindSpec::Integer => Kind::Integer,
        KindSpec::Number => Kind::Number,
        KindSpec::Boolean => Kind::Boolean,
        KindSpec::Date => Kind::Date,
        KindSpec::Time => Kind::Time,
        KindSpec::Datetime => Kind::Datetime,
        KindSpec::Duration => Kind::Duration,
        KindSpec::Recurrence => Kind::Recurrence,
        KindSpec::Email => Kind::Email,
        KindSpec::Url => Kind::Url,
        KindSpec::Array => {
            // Constraints written beside `items` are the items'.
            let item = spec.items.as_deref().cloned().unwrap_or_default();
            let item = ParamSpec {
                choices: [&*item.choices, &spec.choices].concat(),
                list: item.list.or(spec.list.clone()),
                minimum: item.minimum.or(spec.minimum.clone()),
                maximum: item.maximum.or(spec.maximum.clone()),
                pattern: item.pattern.or(spec.pattern.clone()),
                prefer: None,
                ..item
            };
            return Type {
                kind: Kind::Array(Box::new(compile_type(&item, place, lists, problems))),
                ..Type::default()
            };
        }
    };
    let numeric = matches!(kind, Kind::Integer | Kind::Number | Kind::Duration);
    let mut ty = Type {
        kind,
        minimum: spec.minimum.as_deref().copied(),
        maximum: spec.maximum.as_deref().copied(),
        ..Type::default()
    };
    let mut fault = |message: &str, help: &str| problems.add(Problem::error(place, message).help(help));
    match (ty.minimum, ty.maximum) {
        (Some(_), _) | (_, Some(_)) if !numeric => {
            fault("only numbers have a range", "add `type: integer` or `type: number`")
        }
        (Some(minimum), Some(maximum)) if minimum > maximum => fault("the minimum is above the maximum", "swap them"),
        _ => {}
    }
    if spec.prefer.is_some() && !matches!(ty.kind, Kind::Date | Kind::Datetime) {
        fault("only a date has `prefer`", "add `type: date` or `type: datetime`");
    }
    if spec.items.is_some() {
        fault("only an array has `items`", "add `type: array`");
    }
    if spec.list.is_some() && !spec.choices.is_empty() {
        fault("this param has both `list` and `enum`", "keep one of them");
    }
    if let Some(name) = &spec.list {
        let problem = |advice| Problem::error(name.place, format!("unknown list `{}`", name.value)).help(advice);
        ty.list = problems.accept(lists.id(name).map_err(problem));
    } else if numeric {
        for choice in &spec.choices {
            let problem = |_| {
                Problem::error(choice.place, format!("`{}` is not a number", choice.value)).help("write it in digits")
            };
            ty.choices.extend(problems.accept(choice.parse::<f64>().map_err(problem)));
        }
    } else if !spec.choices.is_empty() {
        ty.list = Some(lists.add_enum(spec.choices.iter().map(|choice| choice.value.clone()).collect()));
    }
    ty.pattern = spec.pattern.as_ref().and_then(|pattern| problems.accept(value_pattern(pattern)));
    ty
}

/// A default that breaks its constraints is an error, or in pasted `parameters` a warning.
pub fn check_defaults(signature: &mut Signature, spec: &ToolSpec, context: Context, problems: &mut Problems) {
    for (index, param) in signature.params.iter_mut().enumerate() {
        let Some(Err(invalid)) = param.default.as_ref().map(|default| convert(&param.ty, default, context)) else {
            continue;
        };
        let cause = if param.holds_secret() { String::new() } else { format!(": {invalid}") };
        let message = format!("the default of `{}` is invalid{cause}", param.name);
        problems.add(match &spec.parameters {
            Some(parameters) => Problem::warning(parameters.place, message).help("it is ignored; correct or remove it"),
            None => {
                let place = spec.params.0[index].1.default.as_ref().map_or(spec.name.place, |default| default.place);
                Problem::error(place, message).help("change the default or the constraint")
            }
        });
        param.default = None;
    }
}
