extends RefCounted
## What ClassDB says of the addon's classes, so that a new class or method is called with no change to this test.

## The methods of each class, which have gained the key `owner`.
var methods = {}
var all_methods = []
## For each class that can be extended, a script that meddles in every virtual method and as it is freed.
var scripts = {}
var _on_threads = FileAccess.get_file_as_string("res://on_threads.txt")


func _init():
	# Another test makes sure that every class has an icon.
	var manifest = ConfigFile.new()
	manifest.load("res://addons/quadland/quadland.gdextension")
	for owner in manifest.get_section_keys("icons"):
		var listed = ClassDB.class_get_method_list(owner, true)
		methods[owner] = listed.filter(func(method): return not method.flags & METHOD_FLAG_VIRTUAL)
		for method in methods[owner]:
			method.owner = owner
			all_methods.append(method)
		if ClassDB.can_instantiate(owner):
			scripts[owner] = _subclass(owner, listed.filter(func(method): return method.flags & METHOD_FLAG_VIRTUAL))


## A node belongs to the main thread, except for the terrain's methods that the manual says any thread may call.
func is_for_any_thread(method):
	var is_named = "`%s`" % method.name in _on_threads or "`%s(" % method.name in _on_threads
	return is_named and method.owner == "CdlodTerrain" or not ClassDB.is_parent_class(method.owner, "Node")


func factories_of(owner):
	return methods[owner].filter(func(m): return m.flags & METHOD_FLAG_STATIC and m["return"]["class_name"] == owner)


## The setters that give an object another to work on, such as a tree its root.
func links_of(owner):
	var setters = methods[owner].filter(
		func(method): return method.name.begins_with("set_") and method.args.size() == 1
	)
	return setters.filter(func(method): return method.args[0]["class_name"] in methods)


## The methods that give an empty object something to work on.
func builders_of(owner):
	return methods[owner].filter(func(method): return method.name.get_slice("_", 0) in ["add", "fill", "split"])


func _subclass(owner, virtuals):
	var lines = ["extends " + owner]
	lines.append("func _notification(what):\n\tif what == NOTIFICATION_PREDELETE: Engine.get_main_loop().answer()")
	for method in virtuals:
		var arguments = ", ".join(method.args.map(func(argument): return "_" + argument.name))
		var answer = "Engine.get_main_loop().answer_as(%s)" % var_to_str(method["return"]).replace("\n", "")
		lines.append(
			"func %s(%s):\n\t%s%s" % [method.name, arguments, "return " if method["return"].type else "", answer]
		)
	var script = GDScript.new()
	script.source_code = "\n".join(lines)
	script.reload()
	return script
