#include "platform/posix/imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace gx::platform {
namespace {

/// A value of the library's dynamic section, in which the loader has made addresses absolute.
std::uintptr_t dynamic_entry(const link_map& library, Elf64_Sxword tag) noexcept {
    const Elf64_Dyn* entry = library.l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        ++entry;
    }
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/// The table of imports may have been made read-only once it was filled.
void overwrite_slot(std::uintptr_t slot, void* value) noexcept {
    const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    void* const page = reinterpret_cast<void*>(slot - slot % page_bytes);
    if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) == 0) {
        *reinterpret_cast<void**>(slot) = value;
    }
}

} // namespace

void redirect_import(const Path& file, std::string_view name, void* replacement) noexcept {
    void* const handle = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD);
    const link_map* library = nullptr;
    if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, &library) != 0) {
        return;
    }
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(dynamic_entry(*library, DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(dynamic_entry(*library, DT_STRTAB));
    const std::span imports(reinterpret_cast<const Elf64_Rela*>(dynamic_entry(*library, DT_JMPREL)),
                            dynamic_entry(*library, DT_PLTRELSZ) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& import : imports) {
        if (name == names + symbols[ELF64_R_SYM(import.r_info)].st_name) {
            overwrite_slot(library->l_addr + import.r_offset, replacement);
        }
    }
}

} // namespace gx::platform
