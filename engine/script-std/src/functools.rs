//! `functools`.

use std::cell::Cell;

use axiom_script::{
    Args, Class, CompareOp, Dict, Exception, Module, Name, Native, Object, Parts, Result, Table,
    Tuple, Value, Vm,
};

use crate::collections::tuple_class;

pub(crate) static MODULE: Module = Module {
    name: "functools",
    members: &[&[
        Native::function("reduce", "function, iterable, initial?", reduce),
        Native::function("cache", "user_function", |_, args| {
            Ok(Cached::wrap(&args[0], None, false))
        }),
        Native::function("lru_cache", "maxsize?, typed?", |vm, args| {
            let size = args.get(0).cloned().unwrap_or(Value::Int(128));
            if vm.is_callable(&size) {
                return Ok(Cached::wrap(&size, Some(128), false));
            }
            let settings = Value::tuple([size, vm.flag(args.get(1), false)?.into()]);
            Ok(Value::method(settings, Value::Native(&CACHE_WITH_SETTINGS)))
        }),
        Native::class("partial", "func, *args, **", |_, args| {
            Ok(partial(&args[0], args.rest(1), args.keywords()))
        }),
        Native::function("cmp_to_key", "mycmp", |_, args| {
            Ok(Value::method(args[0].clone(), Value::Native(&MAKE_KEY)))
        }),
        Native::function("wraps", "wrapped", |_, args| {
            Ok(Value::method(
                args[0].clone(),
                Value::Native(&UPDATE_WRAPPER),
            ))
        }),
        Native::function("total_ordering", "cls", total_ordering),
    ]],
};

fn reduce(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut source = vm.iterate(&args[1])?;
    let first = args
        .get(2)
        .map_or_else(|| source.next(vm), |first| Ok(Some(first.clone())))?;
    let mut total = first
        .ok_or_else(|| Exception::type_error("reduce() of empty iterable with no initial value"))?;
    while let Some(item) = source.next(vm)? {
        total = vm.call(&args[0], &[total, item])?;
    }
    Ok(total)
}

static CACHE_WITH_SETTINGS: Native =
    Native::function("lru_cache", "settings, function", |vm, args| {
        let settings = vm.collect(&args[0])?;
        let capacity = match &settings[0] {
            Value::None => None,
            size => Some(vm.to_i64(size)?.max(0) as usize),
        };
        Ok(Cached::wrap(&args[1], capacity, vm.truth(&settings[1])?))
    });

static UPDATE_WRAPPER: Native = Native::function("wraps", "wrapped, wrapper", |vm, args| {
    let name = vm.attribute(&args[0], "__name__")?;
    vm.set_attribute(&args[1], &"__name__".into(), name)?;
    if matches!(args[0], Value::Function(_)) {
        let doc = vm.attribute(&args[0], "__doc__")?;
        vm.set_attribute(&args[1], &"__doc__".into(), doc)?;
    }
    vm.set_attribute(&args[1], &"__wrapped__".into(), args[0].clone())?;
    Ok(args[1].clone())
});

/// A function with its results, of which the least recently used comes first.
struct Cached {
    function: Value,
    results: Dict,
    capacity: Option<usize>,
    is_typed: bool,
    hits: Cell<usize>,
    misses: Cell<usize>,
}

impl Cached {
    fn wrap(function: &Value, capacity: Option<usize>, is_typed: bool) -> Value {
        Value::object(Self {
            function: function.clone(),
            results: Dict::default(),
            capacity,
            is_typed,
            hits: Cell::new(0),
            misses: Cell::new(0),
        })
    }

    fn key(&self, args: Args) -> Value {
        let values = args.rest(0);
        if args.keywords().is_empty() && !self.is_typed {
            return match values {
                [only @ (Value::Int(_) | Value::Str(_))] => only.clone(),
                _ => Value::tuple(values),
            };
        }

        // No script can pass this marker, so no other call has the same key.
        let mut parts = [values, &[Value::Native(&CACHE_WITH_SETTINGS)]].concat();
        for (name, value) in args.keywords() {
            parts.extend([Value::from(&**name), value.clone()]);
        }
        if self.is_typed {
            let types: Vec<Value> = parts.iter().map(|part| part.type_name().into()).collect();
            parts.extend(types);
        }
        Value::tuple(parts)
    }
}

impl Object for Cached {
    fn type_name(&self) -> &'static str {
        "_lru_cache_wrapper"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok("<functools._lru_cache_wrapper object>".into())
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn is_method(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        let key = self.key(args);
        if let Some(known) = self.results.get(vm, &key)? {
            self.hits.update(|hits| hits + 1);
            if self.capacity.is_some() {
                self.results.remove(vm, &key)?;
                self.results.insert(vm, key, known.clone())?;
            }
            return Ok(known);
        }

        self.misses.update(|misses| misses + 1);
        let result = vm.call_with(&self.function, args)?;
        self.results.insert(vm, key, result.clone())?;
        if self
            .capacity
            .is_some_and(|capacity| self.results.length() > capacity)
            && let Some((oldest, _)) = self.results.next_entry(&mut 0)
        {
            self.results.remove(vm, &oldest)?;
        }
        Ok(result)
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::function("cache_clear", "self", |_, args| {
                let cached = args.receiver::<Cached>()?;
                cached.hits.set(0);
                cached.misses.set(0);
                cached.results.clear().map(|()| Value::None)
            }),
            Native::function("cache_info", "self", |_, args| {
                let cached = args.receiver::<Cached>()?;
                let class = tuple_class("CacheInfo", &["hits", "misses", "maxsize", "currsize"])?;
                let (hits, misses) = (Some(cached.hits.get()), Some(cached.misses.get()));
                let counts = [hits, misses, cached.capacity, Some(cached.results.length())];
                Ok(Tuple::named(class, counts.map(Value::from).into()))
            }),
            Native::property("__wrapped__", |_, args| {
                Ok(args.receiver::<Cached>()?.function.clone())
            }),
            Native::property("__name__", |vm, args| {
                vm.attribute(&args.receiver::<Cached>()?.function, "__name__")
            }),
        ]];
        MEMBERS
    }

    fn parts(&self) -> Option<Parts> {
        let (capacity, is_typed) = (self.capacity, self.is_typed);
        let rebuild = move |parts: Vec<Value>| Self::wrap(&parts[0], capacity, is_typed);
        Some(Parts::new(vec![self.function.clone()], rebuild))
    }
}

/// `functools.partial`.
pub(crate) fn partial(function: &Value, values: &[Value], keywords: &[(Name, Value)]) -> Value {
    Value::object(Partial {
        function: function.clone(),
        values: values.to_vec(),
        keywords: keywords.to_vec(),
    })
}

struct Partial {
    function: Value,
    values: Vec<Value>,
    keywords: Vec<(Name, Value)>,
}

impl Object for Partial {
    fn type_name(&self) -> &'static str {
        "partial"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `partial`"))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        let values = [&self.values, args.rest(0)].concat();
        let kept = self
            .keywords
            .iter()
            .filter(|(name, _)| args.keyword(name).is_none());
        let keywords: Vec<_> = kept.chain(args.keywords()).cloned().collect();
        vm.nested(|vm| vm.call_with(&self.function, Args::new(&values).with_keywords(&keywords)))
    }

    fn parts(&self) -> Option<Parts> {
        let names: Vec<String> = self
            .keywords
            .iter()
            .map(|(name, _)| name.to_string())
            .collect();
        let mut values: Vec<Value> = self
            .keywords
            .iter()
            .map(|(_, value)| value.clone())
            .collect();
        values.push(self.function.clone());
        values.extend_from_slice(&self.values);
        Some(Parts::new(values, move |parts| {
            let keywords = names
                .iter()
                .map(|name| Name::from(&**name))
                .zip(parts.clone());
            partial(
                &parts[names.len()],
                &parts[names.len() + 1..],
                &keywords.collect::<Vec<_>>(),
            )
        }))
    }
}

static MAKE_KEY: Native = Native::function("K", "mycmp, obj", |_, args| {
    Ok(Value::object(Key {
        comparison: args[0].clone(),
        item: args[1].clone(),
    }))
});

/// An item that is ordered by a function of two items.
struct Key {
    comparison: Value,
    item: Value,
}

impl Object for Key {
    fn type_name(&self) -> &'static str {
        "KeyWrapper"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok("<functools.KeyWrapper object>".into())
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (Some(left), Some(right)) = (left.downcast::<Key>(), right.downcast::<Key>()) else {
            return Ok(None);
        };
        let sign = vm.call(&self.comparison, &[left.item.clone(), right.item.clone()])?;
        vm.compare(op, &sign, &0.into()).map(Some)
    }
}

fn total_ordering(_: &mut Vm, args: Args) -> Result<Value> {
    static DERIVED: &[Native] = &[
        Native::function("__le__", "self, other", |vm, args| {
            let is_less = vm.holds(CompareOp::Less, &args[0], &args[1])?;
            Ok((is_less || vm.holds(CompareOp::Equal, &args[0], &args[1])?).into())
        }),
        Native::function("__gt__", "self, other", |vm, args| {
            Ok((!vm.holds(CompareOp::LessOrEqual, &args[0], &args[1])?).into())
        }),
        Native::function("__ge__", "self, other", |vm, args| {
            Ok((!vm.holds(CompareOp::Less, &args[0], &args[1])?).into())
        }),
    ];
    let class: &Class = match &args[0] {
        Value::Class(class) if class.look_up("__lt__").is_some() => class,
        _ => {
            return Err(Exception::unsupported(
                "`total_ordering` of a class with no `__lt__`",
            ));
        }
    };
    for method in DERIVED
        .iter()
        .filter(|method| class.look_up(method.name).is_none())
    {
        class
            .attributes
            .set(&method.name.into(), Value::Native(method));
    }
    Ok(args[0].clone())
}
