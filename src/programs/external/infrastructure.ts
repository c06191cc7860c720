import type { Program } from "../program.ts";
import { programsFor } from "./actions.ts";

const STACK = "destroy the infrastructure that this configuration manages";

/** Pods and jobs hold no data, and their controllers bring them back. */
const PASSING_KIND = String.raw`(?:po|pods?|jobs?|rs|replicasets?|events?)(?:\.\w+)?`;
/** kubectl takes a list of kinds, as in `pods,jobs a`, or a kind before each name, as in `pod/a pvc/b`. */
const DELETES_LASTING_KIND = new RegExp(
  `^delete(?! ${PASSING_KIND}(?:,${PASSING_KIND})*(?:[ /]|$))(?: |$)|^delete [\\w.]+/.* (?!${PASSING_KIND}/)[a-z.]+/`,
);

export const programs: readonly Program[] = [
  ...programsFor({ area: "infrastructure", instead: "Show the user the plan or a dry run, and let them apply it." }, [
    {
      names: "terraform tofu terragrunt cdktf",
      valued: "--working-dir --terragrunt-working-dir",
      actions: [
        { verb: /^(?:run-all |run )?destroy(?:-all)?\b/, what: STACK },
        { verb: /^(?:run-all |run )?apply\b/, given: /(?:^| )--?destroy(?:=true)?(?: |$)/, what: STACK },
        { verb: /^state rm\b/, unless: /-dry-run/, what: "drop live resources from the state" },
        { verb: /^workspace delete\b/, given: /-force/, what: "delete a workspace that still tracks resources" },
      ],
    },
    {
      names: "pulumi",
      valued: "-C --cwd -s --stack",
      actions: [
        { verb: /^(?:destroy|down|dn)\b/, what: STACK },
        { verb: /^stack rm\b/, given: /--force|(?:^| )-f\b/, what: STACK },
      ],
    },
    {
      names: "cdk aws-cdk vagrant helmfile",
      valued: "--profile -a --app -c -e -f",
      actions: [{ verb: /^destroy\b/, what: STACK }],
    },
    { names: "serverless sls sst", valued: "--stage -s", actions: [{ verb: /^remove\b/, what: STACK }] },
    { names: "sam amplify copilot eksctl kops", actions: [{ verb: /^(?:(?:app|env|svc) )?delete\b/, what: STACK }] },
    { names: "azd", actions: [{ verb: /^down\b/, what: STACK }] },
    { names: "kubeadm", actions: [{ verb: /^reset\b/, what: "take this node out of its cluster" }] },
    {
      names: "virsh",
      actions: [
        { verb: /\bundefine\b/, given: /--remove-all-storage/, what: "delete a virtual machine with its disks" },
      ],
    },
  ]),
  ...programsFor(
    {
      area: "infrastructure",
      instead: "Run it with --dry-run to list what would go, and let the user decide.",
      unless: /--(?:kube-)?context[= ](?:kind-|k3d-|minikube|docker-desktop)/,
    },
    [
      {
        names: "kubectl oc k",
        valued: "-n --namespace --context --kubeconfig --cluster --user -s --server --as -l --selector --grace-period",
        actions: [
          {
            verb: /^delete\b/,
            given: /(?:^| )(?:--all|-A|--all-namespaces)(?: |$)/,
            what: "delete every cluster resource of a kind",
          },
          { verb: DELETES_LASTING_KIND, what: "delete resources from a cluster" },
        ],
      },
      {
        names: "helm",
        valued: "-n --namespace --kube-context --kubeconfig",
        actions: [{ verb: /^(?:uninstall|un|delete|del) /, what: "remove a release from a cluster" }],
      },
      {
        names: "argocd",
        actions: [{ verb: /^(?:app|appset|proj) delete /, what: "delete an application from a cluster" }],
      },
      { names: "flux", actions: [{ verb: /^(?:uninstall|delete)\b/, what: "delete resources from a cluster" }] },
    ],
  ),
];
