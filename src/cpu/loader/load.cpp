#include "cpu/loader/load.hpp"

#include "base/arithmetic.hpp"
#include "cpu/builtins/call.hpp"
#include "cpu/loader/translate.hpp"
#include "cpu/runtime/error.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parse.hpp"

#include <algorithm>
#include <utility>

namespace gx::cpu {
namespace {

void check_target(const ptx::Module& module) {
    if (module.architecture > limits::architecture) {
        refuse(CUDA_ERROR_INVALID_PTX, "The PTX is for ", module.target,
               ", and the CPU device is sm_", limits::architecture, ". Compile it for compute_",
               limits::architecture, ".");
    }
    if (module.address_size != 64) {
        refuse(CUDA_ERROR_INVALID_PTX, "The PTX has ", module.address_size,
               "-bit addresses, and the CPU device needs '.address_size 64'.");
    }
}

void lay_out_parameters(const ptx::Function& syntax, Function& function) {
    const u32 limit = syntax.is_entry ? limits::parameter_bytes : limits::local_bytes;
    const auto place = [&](const std::vector<ptx::Variable>& variables,
                           std::vector<Field>& fields) {
        for (const ptx::Variable& variable : variables) {
            fields.push_back(
                append_field(function.parameter_bytes, variable, limit, "the parameters"));
            function.stack_alignment = std::max(function.stack_alignment, variable.alignment);
        }
    };
    place(syntax.parameters, function.parameters);
    place(syntax.results, function.results);
}

/// All that `kernel` may call, and itself.
std::set<u32> reachable_from(const Executable& program, const Function& kernel) {
    std::set<u32> reached{kernel.index};
    std::vector<u32> pending{kernel.index};
    const auto reach = [&](u32 index) {
        if (reached.insert(index).second) {
            pending.push_back(index);
        }
    };
    bool any_by_address = false;
    while (!pending.empty()) {
        const Function& function = program.functions[pending.back()];
        pending.pop_back();
        std::ranges::for_each(function.callees, reach);
        if (function.calls_indirectly && !std::exchange(any_by_address, true)) {
            for (const Function& other : program.functions) {
                if (other.address_is_taken && !other.is_kernel) {
                    reach(other.index);
                }
            }
        }
    }
    return reached;
}

/// The deepest that the stack can get, or nothing if that depends on the data.
std::optional<u64> deepest_stack(const Executable& program, const Function& kernel,
                                 const std::set<u32>& reached) {
    std::map<u32, u32> callers;
    for (const u32 index : reached) {
        const Function& function = program.functions[index];
        if (function.calls_indirectly || function.grows_stack) {
            return std::nullopt;
        }
        for (const u32 callee : function.callees) {
            ++callers[callee];
        }
    }
    // A function is taken once all its callers have been, which never happens to a recursive one.
    std::map<u32, u64> bases;
    std::vector<u32> taken{kernel.index};
    u64 deepest = 0;
    for (std::size_t next = 0; next < taken.size(); ++next) {
        const Function& function = program.functions[taken[next]];
        const u64 top =
            align_up(bases[function.index], function.stack_alignment) + function.stack_bytes;
        deepest = std::max(deepest, top);
        for (const u32 callee : function.callees) {
            bases[callee] = std::max(bases[callee], top);
            if (--callers[callee] == 0) {
                taken.push_back(callee);
            }
        }
    }
    return taken.size() == reached.size() ? std::optional(deepest) : std::nullopt;
}

std::string first_obstacle(const Executable& program, const std::set<u32>& reached) {
    for (const u32 index : reached) {
        if (!program.functions[index].obstacle.empty()) {
            return program.functions[index].obstacle;
        }
    }
    return "";
}

Needs needs_of(const Executable& program, const Function& kernel, const std::set<u32>& reached) {
    std::set<u32> shared;
    u64 stack = 0;
    for (const u32 index : reached) {
        const Function& function = program.functions[index];
        shared.insert(function.shared_variables.begin(), function.shared_variables.end());
        stack += align_up(function.stack_bytes, function.stack_alignment);
    }
    const std::optional<u64> deepest = deepest_stack(program, kernel, reached);
    u64 shared_bytes = 0;
    for (const u32 index : shared) {
        const SharedVariable& variable = program.shared_variables[index];
        shared_bytes = align_up(shared_bytes, variable.alignment) + variable.size;
    }
    if (shared_bytes > limits::default_shared_bytes) {
        refuse(CUDA_ERROR_INVALID_PTX, "The kernel '", kernel.name, "' has ",
               ByteSize{shared_bytes}, " of static shared memory, over the limit of ",
               ByteSize{limits::default_shared_bytes}, ". Use dynamic shared memory.");
    }
    return {{reached.begin(), reached.end()},
            {shared.begin(), shared.end()},
            static_cast<u32>(shared_bytes),
            static_cast<u32>(std::min<u64>(deepest.value_or(stack), limits::local_bytes)),
            !deepest};
}

class Loader {
public:
    Loader(Executable& program, int device) : program_(program), device_(device) {}

    void add(std::string_view text) {
        Unit& unit = units_.emplace_back(Unit{program_, device_, ptx::parse(text)});
        check_target(unit.syntax);
        for (const auto& [number, name] : unit.syntax.files) {
            unit.files[number] = static_cast<u32>(program_.files.size());
            program_.files.push_back(name);
        }
    }

    void link() {
        for (const bool weak : {false, true}) {
            for (Unit& unit : units_) {
                define_symbols(unit, weak);
            }
        }
        for (Unit& unit : units_) {
            import_symbols(unit);
        }
        for (const auto& [unit, symbol] : variables_) {
            unit->initialise(symbol);
        }
        for (const auto& [unit, syntax, function] : bodies_) {
            try {
                translate(*unit, *syntax, *function);
            } catch (const Unsupported& unsupported) {
                function->obstacle = unsupported.what();
            }
        }
        for (Function& function : program_.functions) {
            if (function.is_kernel) {
                const std::set<u32> reached = reachable_from(program_, function);
                function.needs = needs_of(program_, function, reached);
                function.obstacle = first_obstacle(program_, reached);
            }
        }
        program_.constants.seal();
    }

private:
    struct Body {
        Unit* unit;
        const ptx::Function* syntax;
        Function* function;
    };

    static bool is_weak(ptx::Linkage linkage) {
        return linkage == ptx::Linkage::weak || linkage == ptx::Linkage::common;
    }

    void define_symbols(Unit& unit, bool weak) {
        for (const ptx::Variable& variable : unit.syntax.variables) {
            const bool is_dynamic = variable.space == ptx::Space::shared && variable.size == 0;
            if (is_dynamic && !weak) {
                unit.symbols.try_emplace(variable.name, unit.define(variable));
            } else if (!is_dynamic && variable.linkage != ptx::Linkage::external &&
                       is_weak(variable.linkage) == weak && is_new(unit, variable)) {
                const Symbol symbol = unit.define(variable);
                publish(unit, variable, symbol);
                if (symbol.kind == Symbol::Kind::global) {
                    variables_.emplace_back(&unit, symbol);
                }
            }
        }
        for (const ptx::Function& syntax : unit.syntax.functions) {
            if (syntax.is_defined && is_weak(syntax.linkage) == weak && is_new(unit, syntax)) {
                Function& function = add_function(syntax);
                publish(unit, syntax, {Symbol::Kind::function, function.index});
                bodies_.push_back({&unit, &syntax, &function});
            }
        }
    }

    /// False for a weak definition that gives way to an earlier one.
    template <class Definition>
    bool is_new(const Unit& unit, const Definition& definition) const {
        const bool taken =
            unit.symbols.contains(definition.name) ||
            (definition.linkage != ptx::Linkage::internal && exported_.contains(definition.name));
        if (taken && !is_weak(definition.linkage)) {
            ptx::fail_at(definition.line, "multiple definition of ", ptx::excerpt(definition.name),
                         ".");
        }
        return !taken;
    }

    template <class Definition>
    void publish(Unit& unit, const Definition& definition, const Symbol& symbol) {
        unit.symbols.emplace(definition.name, symbol);
        if (definition.linkage != ptx::Linkage::internal) {
            exported_.emplace(definition.name, symbol);
        }
    }

    Function& add_function(const ptx::Function& syntax) {
        Function& function = program_.functions.emplace_back();
        function.name = syntax.name;
        function.index = static_cast<u32>(program_.functions.size() - 1);
        function.is_kernel = syntax.is_entry;
        function.required_threads = syntax.required_threads;
        function.cluster = syntax.cluster.value_or(Extent{});
        if (const auto most = syntax.max_threads ? syntax.max_threads : syntax.required_threads) {
            function.max_threads =
                static_cast<u32>(std::clamp<u64>(volume_of(*most), 1, function.max_threads));
        }
        lay_out_parameters(syntax, function);
        return function;
    }

    void import_symbols(Unit& unit) {
        const auto take = [&](std::string_view name) {
            if (const auto found = exported_.find(name); found != exported_.end()) {
                unit.symbols.insert(*found);
            }
        };
        for (const ptx::Alias& alias : unit.syntax.aliases) {
            if (const auto found = unit.symbols.find(alias.target); found != unit.symbols.end()) {
                unit.symbols.emplace(alias.name, Symbol(found->second));
            }
        }
        for (const ptx::Variable& variable : unit.syntax.variables) {
            take(variable.name);
        }
        for (const ptx::Function& syntax : unit.syntax.functions) {
            take(syntax.name);
            const Builtin builtin = syntax.is_entry ? nullptr : find_builtin(syntax.name);
            if (builtin != nullptr && !unit.symbols.contains(syntax.name)) {
                Function& function = add_function(syntax);
                function.builtin = builtin;
                unit.symbols.emplace(syntax.name, Symbol{Symbol::Kind::function, function.index});
            }
        }
    }

    Executable& program_;
    int device_;
    std::deque<Unit> units_;
    SymbolTable exported_;
    std::vector<std::pair<Unit*, Symbol>> variables_;
    std::vector<Body> bodies_;
};

} // namespace

std::shared_ptr<const Executable> load_executable(const std::vector<std::string_view>& texts,
                                                  int device) {
    auto program = std::make_shared<Executable>();
    try {
        Loader loader(*program, device);
        for (const std::string_view text : texts) {
            loader.add(text);
        }
        loader.link();
    } catch (const Failure& failure) {
        throw Error(CUDA_ERROR_INVALID_PTX, failure.what());
    }
    return program;
}

} // namespace gx::cpu
