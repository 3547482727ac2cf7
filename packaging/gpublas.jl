# Points libblastrampoline at gpublas for the routines that it catches. Julia's own BLAS stays the host.
#
# lbt_forward would refuse libgpublas, since it probes a library with routines that gpublas leaves alone.
import Libdl, LinearAlgebra

let BLAS = LinearAlgebra.BLAS
    library = Libdl.dlopen(joinpath(@__DIR__, "..", "libgpublas.so.0"), Libdl.RTLD_LAZY)
    for name in BLAS.get_config().exported_symbols
        address = Libdl.dlsym(library, name * "64_"; throw_error = false)
        isnothing(address) || BLAS.lbt_set_forward(name, address, :ilp64)
    end
end
