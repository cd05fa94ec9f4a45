extends RefCounted
## Makes random calls on one thread, and prints each before it is made.

const Values = preload("values.gd")

## The most calls that run inside each other, through callbacks.
const DEEPEST = 3
## How many callbacks of one call may say yes or meddle. It keeps a tree that always splits small.
const ANSWERS_PER_CALL = 40
## A tree grows to its `maximum_cells`, however high a script sets that.
const MOST_CELLS = 3000
## A full tree that is less deep than this may be listed, which is slow, and rightly so.
const ABSURD_DEPTH = 16

## What stands for an engine class that cannot be made itself.
const CONCRETE = {
	"Material": ["ShaderMaterial", "StandardMaterial3D"],
	"Mesh": ["BoxMesh", "ArrayMesh"],
	"Node3D": ["Node3D", "Camera3D"],
	"Texture2D": ["ImageTexture", "PlaceholderTexture2D"],
}

var values = Values.new()
## The full name of every method that was called.
var called = {}
var _api
var _pool
var _stage
var _is_main
var _depth = 0
var _answers_left = 0
## The instance id of the object that the latest call went to.
var _receiver = 0


## `stage` is the node that holds the round's nodes, or null off the main thread.
func _init(api, pool, stage, seed_number):
	_api = api
	_pool = pool
	_stage = stage
	_is_main = stage != null
	values.random.seed = seed_number
	values.oddness = values.one_of([0.03, 0.1, 0.3])


func act():
	if _depth == 0:
		_answers_left = ANSWERS_PER_CALL
	var targets = _pool.objects(_pool.focus if values.chance(0.6) else "Object")
	var owner = values.one_of(targets).get_class() if targets else _pool.focus
	targets = null
	if values.chance(0.1):
		_use_as_any_object()
	elif _api.methods.get(owner):
		call_method(values.one_of(_api.methods[owner]))


## What a callback does: it may make a call, or drop the object that called it. Gives whether it had the right to.
func meddle():
	_answers_left -= 1
	if _answers_left > 0 and _depth < DEEPEST and values.chance(0.2):
		# The engine's frame may be what calls back, and that counts as a call too.
		var depth = _depth
		_depth = maxi(depth, 1)
		act()
		_depth = depth
	elif _answers_left > 0 and not _pool.has_threads and values.chance(0.05):
		_let_go(instance_from_id(_receiver))
	return _answers_left > 0


## `first`, if it is given, is the first argument.
func call_method(method, first = null):
	var is_static = method.flags & METHOD_FLAG_STATIC
	if not _is_main and not _api.is_for_any_thread(method):
		return null
	_depth += 1
	values.length = values.one_of(Values.LENGTHS)
	var holder = [_instantiate(method.owner) if is_static and method.owner in _api.scripts else object_of(method.owner)]
	var result = null
	if holder[0]:
		var count = method.args.size() - values.random.randi_range(0, method.default_args.size())
		var arguments = []
		for argument in method.args.slice(0, count):
			arguments.append(first if first and not arguments else _argument_for(holder[0], argument))
		result = _invoke(holder, method, arguments)
	# What one method writes, another often reads.
	var readers = _api.methods[method.owner].filter(func(m): return m.args and m.args[0].type == typeof(result))
	if typeof(result) >= TYPE_DICTIONARY and result and readers and _depth < DEEPEST and values.chance(0.5):
		var reader = values.one_of(readers)
		call_method(reader, null if reader.args[0].hint_string else values.damaged(result))
	_depth -= 1
	return result


func value_for(property):
	match property.type:
		TYPE_OBJECT:
			return null if values.is_odd() else object_of(property["class_name"])
		TYPE_CALLABLE:
			var odd = [Callable(), Callable(_api, "none"), _api.factories_of.bind(1, 2, 3), Engine.get_frames_drawn]
			return values.one_of(odd) if values.is_odd() else Engine.get_main_loop().answer
		TYPE_NIL:
			return values.anything() if values.chance(0.5) else _instantiate("QuadTreeQuadrant", true)
		TYPE_ARRAY when property.hint_string:
			return _typed_array(property.hint_string)
	var earlier = _pool.results(property.type)
	if earlier and values.chance(0.6 if property.type >= TYPE_DICTIONARY else 0.3):
		return values.damaged(values.one_of(earlier))
	return values.of_type(property.type)


## One from the pool, or a new one. It is null where only a call can make one, and none has yet.
func object_of(wanted):
	if wanted not in _api.methods:
		return _engine_object(wanted)
	var known = _pool.objects(wanted)
	if known and values.chance(0.97):
		return values.one_of(known)
	var factories = _api.factories_of(wanted)
	for _try in 3 if factories and _depth < DEEPEST and not _api.links_of(wanted) else 0:
		var made = call_method(values.one_of(factories))
		if made:
			return made
	var object = _instantiate(wanted, values.chance(0.3))
	if object:
		_adopt(object)
		_furnish(object)
	return object


## The receiver comes in an array so that it can be let go: a callback may then drop the last reference to it.
func _invoke(holder, method, arguments):
	var name = "%s.%s" % [method.owner, method.name]
	called[name] = true
	printerr("@call ", "" if _is_main else "thread ", "> ".repeat(_depth - 1), name, str(arguments).left(400))
	# A job may be of any length.
	if method.name == "wait":
		holder[0].cancel()
	_receiver = holder[0].get_instance_id()
	var target = Callable(holder[0], method.name)
	if not _pool.has_threads and not method.flags & METHOD_FLAG_STATIC:
		holder.clear()
	if method.name == "set_maximum_cells":
		arguments[0] = mini(arguments[0], MOST_CELLS)
	var result = target.callv(arguments)
	_take(result)
	return result


## Chance alone would seldom hit on an id that is in use, or put a range in order.
func _argument_for(receiver, argument):
	var ids = receiver.get_ids() if argument.name in ["id", "ids"] and receiver.has_method("get_ids") else []
	if ids and not values.is_odd():
		return values.one_of(ids) if argument.name == "id" else values.items(values.one_of.bind(ids))
	if argument.name.ends_with("range") and argument.type == TYPE_VECTOR2 and not values.is_odd():
		return Vector2(-values.of_type(TYPE_FLOAT), values.of_type(TYPE_FLOAT))
	var value = value_for(argument)
	return mini(value, 3) if argument.name.ends_with("_depth") and value < ABSURD_DEPTH else value


func _take(result):
	if typeof(result) == TYPE_ARRAY and result and typeof(result[0]) == TYPE_OBJECT:
		_pool.keep(result)
		_take(values.one_of(result))
	elif typeof(result) != TYPE_OBJECT:
		if result:
			_pool.add(result)
	elif is_instance_valid(result) and result.get_class() in _api.methods:
		var is_first = _pool.objects(result.get_class()).is_empty()
		_adopt(result)
		# These are hard to come by, so the chance is taken.
		if is_first and not ClassDB.can_instantiate(result.get_class()):
			_api.methods[result.get_class()].map(call_method)
	else:
		_pool.keep(result)


func _instantiate(owner, is_scripted := false):
	if not ClassDB.can_instantiate(owner) or not _is_main and ClassDB.is_parent_class(owner, "Node"):
		return null
	var object = _api.scripts[owner].new() if is_scripted else ClassDB.instantiate(owner)
	if object is Node:
		var parents = _pool.objects("Node").filter(func(node): return node.get_class() != owner)
		(values.one_of(parents) if parents and values.chance(0.8) else _stage).add_child(object)
	return object


func _adopt(object):
	if object in _pool.objects(object.get_class()):
		return
	_pool.add(object)
	if "maximum_cells" in object:
		object.maximum_cells = mini(object.maximum_cells, MOST_CELLS)
	var signals = ClassDB.class_get_signal_list(object.get_class(), true).map(func(entry): return entry.name)
	for name in signals + (["changed"] if object is Resource else []):
		if not object.is_connected(name, Engine.get_main_loop().answer):
			object.connect(name, Engine.get_main_loop().answer)


func _furnish(object):
	for setter in _api.links_of(object.get_class()) if _depth < DEEPEST else []:
		_depth += 1
		_invoke([object], setter, [object_of(setter.args[0]["class_name"])])
		_depth -= 1
	var builders = _api.builders_of(object.get_class())
	for _step in 5 if builders and _depth < DEEPEST else 0:
		call_method(values.one_of(builders))


func _engine_object(wanted):
	if wanted == "Image":
		return values.image()
	if not _is_main:
		return null
	var choices = CONCRETE.get(wanted, [wanted])
	if wanted.begins_with("Shape"):
		choices = Array(ClassDB.get_inheriters_from_class(wanted))
		choices.sort()
	var object = _instantiate(values.one_of(choices))
	if object is ImageTexture:
		object.set_image(values.image())
	if object is Node:
		_pool.add(object)
	_pool.keep(object)
	return object


func _typed_array(element):
	if ClassDB.class_exists(element):
		values.length = mini(values.length, 3)
		return Array(
			values.items(value_for.bind({"type": TYPE_OBJECT, "class_name": element})), TYPE_OBJECT, element, null
		)
	var type = range(TYPE_MAX).map(type_string).find(element)
	return Array(values.items(values.of_type.bind(type)), type, "", null)


## Does what the engine lets a script do with any object, node or resource.
func _use_as_any_object():
	var objects = _pool.objects()
	var object = values.one_of(objects) if objects else null
	if object == null or object is Node and (_pool.has_threads or _depth > 0):
		return
	var choice = values.random.randi() % 4
	printerr("@call use %d of a %s" % [choice, object.get_class()])
	_depth += 1
	if object is Node:
		_use_node(object, choice)
	elif object.has_method("_iter_init"):
		for _item in object:
			if not meddle():
				break
	elif object is Resource and choice == 0:
		_take(object.duplicate(values.chance(0.5)))
	elif object is Resource and choice == 1 and _is_main:
		var path = "res://files/saved" + values.one_of([".res", ".tres"])
		if ResourceSaver.save(object, path) == OK:
			_take(ResourceLoader.load(path, "", values.random.randi() % 3))
	else:
		_let_go(object)
	_depth -= 1


## A job stays in the pool, so that the round can cancel it.
func _let_go(object):
	if object is RefCounted and not object.has_method("cancel"):
		_pool.forget(object)


func _use_node(node, choice):
	if choice == 0 and values.chance(0.3):
		node.free()
	elif choice == 1:
		var parent = node.get_parent()
		parent.remove_child(node)
		parent.add_child(node)
	else:
		node.transform = values.of_type(typeof(node.transform))
