// Runs an op's generated C inference on MindSpore's descriptions of tensors.
#pragma once

#include <stdexcept>

#include "op_func_impl.h"
#include "ops_api.h"

namespace mindspore::ops {

class CInference {
public:
  ShapeArray shapes;
  std::vector<TypeId> types;

  CInference(ops_status (*infer)(ops_call *), size_t output_count,
             const std::vector<const char *> &attr_names, const Primitive &primitive,
             const InferInfoPtrList &infos) {
    ShapeArray dims(infos.size() + output_count, ShapeVector(OPS_MAX_RANK));
    std::vector<ops_tensor> tensors(dims.size());
    std::vector<ops_arg> args;
    for (size_t at = 0; at < dims.size(); at++) {
      bool is_absent = at < infos.size() && infos[at]->IsNone();
      if (at < infos.size() && !is_absent) {
        dims[at] = infos[at]->GetShape();
        tensors[at].ndim = infos[at]->IsDynamicRank() ? OPS_UNKNOWN_RANK : (int32_t)dims[at].size();
        tensors[at].dtype = kDtypes.at(infos[at]->GetType());
        tensors[at].data = const_cast<void *>(infos[at]->GetData());
        tensors[at].device.type = OPS_CPU;
      }
      tensors[at].shape = dims[at].data();
      args.push_back({&tensors[at], !is_absent});
    }
    std::vector<ops_attr> attrs;
    for (const char *name : attr_names)
      if (const Value *value = primitive.GetAttr(name))
        attrs.push_back(Attr(name, *value));

    ops_call call{};
    call.inputs = args.data(), call.input_count = (int32_t)infos.size();
    call.outputs = args.data() + infos.size(), call.output_count = (int32_t)output_count;
    call.attrs = attrs.data(), call.attr_count = (int32_t)attrs.size();
    Run(infer, call);
    for (size_t at = infos.size(); at < tensors.size(); at++)
      Take(tensors[at]);
  }

private:
  static inline const std::map<TypeId, ops_dtype> kDtypes = {
      {kNumberTypeBool, {OPS_BOOL, 8, 1}},      {kNumberTypeInt32, {OPS_INT, 32, 1}},
      {kNumberTypeInt64, {OPS_INT, 64, 1}},     {kNumberTypeFloat16, {OPS_FLOAT, 16, 1}},
      {kNumberTypeFloat32, {OPS_FLOAT, 32, 1}}, {kNumberTypeFloat64, {OPS_FLOAT, 64, 1}},
  };

  static ops_attr Attr(const char *name, const Value &value) {
    ops_attr attr{};
    attr.name = name;
    if (auto *flag = std::get_if<bool>(&value))
      attr.kind = OPS_ATTR_BOOL, attr.integer = *flag;
    else if (auto *integer = std::get_if<int64_t>(&value))
      attr.kind = OPS_ATTR_INT, attr.integer = *integer;
    else if (auto *real = std::get_if<double>(&value))
      attr.kind = OPS_ATTR_FLOAT, attr.real = *real;
    else if (auto *word = std::get_if<std::string>(&value))
      attr.kind = OPS_ATTR_WORD, attr.word = word->c_str();
    else if (auto *list = std::get_if<std::vector<int64_t>>(&value))
      attr.kind = OPS_ATTR_INTS, attr.integers = list->data(), attr.count = (int64_t)list->size();
    return attr;
  }

  static void Run(ops_status (*infer)(ops_call *), ops_call &call) {
    std::vector<int64_t> scratch;
    ops_status status;
    while ((status = infer(&call)) == OPS_MORE_SCRATCH) {
      scratch.resize(2 * scratch.size() + 8192);
      call.scratch = scratch.data(), call.scratch_size = scratch.size() * sizeof scratch[0];
    }
    if (status != OPS_OK && status != OPS_UNKNOWN)
      throw std::invalid_argument(call.message);
  }

  void Take(const ops_tensor &output) {
    // Both sides write an unknown dimension as -1.
    shapes.push_back(output.ndim == OPS_UNKNOWN_RANK
                         ? ShapeVector{kShapeRankAny}
                         : ShapeVector(output.shape, output.shape + output.ndim));
    types.push_back(kTypeUnknown);
    for (const auto &[type, dtype] : kDtypes)
      if (dtype.code == output.dtype.code && dtype.bits == output.dtype.bits)
        types.back() = type;
  }
};

} // namespace mindspore::ops
